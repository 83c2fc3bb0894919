"""Checks that need the rest of the library or the project, a module per diagnostic."""
