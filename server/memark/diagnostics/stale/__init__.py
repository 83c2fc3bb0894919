"""Memories that may no longer be true, and their review."""
