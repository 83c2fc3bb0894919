"""Memark: reviewed, long-term memory for coding agents, in Markdown that a person owns."""
