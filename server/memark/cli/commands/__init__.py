"""The commands. Each module lists its own in `COMMANDS`, and is named in `cli/main.py`."""
