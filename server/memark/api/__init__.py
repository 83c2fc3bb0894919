"""The table of operations that every front end offers."""
