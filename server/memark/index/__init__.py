"""A SQLite copy of the library that is refreshed before reading, and all queries on it."""
