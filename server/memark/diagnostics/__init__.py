"""Finding problems in memory files, for editors, the panel and `memark check`."""
