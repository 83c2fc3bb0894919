"""The optional embedding model. Nothing here is imported until a person turns it on."""
