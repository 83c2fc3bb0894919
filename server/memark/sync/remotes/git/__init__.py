"""A Git repository as a remote."""
