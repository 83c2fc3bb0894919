"""Adding Memark to a host's configuration, removing it, and checking that it works."""
