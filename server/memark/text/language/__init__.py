"""What Memark knows about natural language: search terms, sort order, and the wording of rules."""
