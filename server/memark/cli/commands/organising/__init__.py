"""The commands for folders, tags and projects."""
