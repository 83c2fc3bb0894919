"""Changing files safely: the lock, the plan of a write, its backups and the write-ahead log."""
