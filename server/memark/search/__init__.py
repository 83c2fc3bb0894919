"""Ranking memories for a query, and finding those on the same topic."""
