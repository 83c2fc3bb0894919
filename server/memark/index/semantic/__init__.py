"""The optional embedding model. Nothing here is imported until the user turns it on."""
