"""Adding Memark to a host's config files, removing it, and checking that it works there."""
