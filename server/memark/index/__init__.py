"""A disposable SQLite copy of the library, refreshed on reading."""
