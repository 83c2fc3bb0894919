"""Keeping several devices' libraries the same."""
