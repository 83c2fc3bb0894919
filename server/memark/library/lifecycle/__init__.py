"""Moving memories between the inbox, the live files, the archive and the trash."""
