"""This device's side of a sync."""
