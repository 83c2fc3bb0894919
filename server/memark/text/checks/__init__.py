"""Checks that need only one file's bytes, a module per diagnostic."""
