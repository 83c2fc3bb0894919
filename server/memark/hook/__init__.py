"""`memark hook HOST`, which hosts run at the start of a session and on every prompt."""
