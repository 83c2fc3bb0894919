"""The files of team memory, and their export to other agents' files."""
