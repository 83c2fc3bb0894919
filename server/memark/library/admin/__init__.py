"""Settings, backups, the error log and the optional search model."""
