"""Rules about a memory's `expires` field."""
