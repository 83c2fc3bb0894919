"""The commands that check, repair and back up the library's files."""
