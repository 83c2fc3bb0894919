"""What an editor does with a file's text, which may be unsaved. This knows no protocol."""
