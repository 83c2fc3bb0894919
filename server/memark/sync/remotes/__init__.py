"""The remotes that a library can sync with."""
