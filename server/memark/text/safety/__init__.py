"""Finding and removing what a model must not read: secrets and invisible characters."""
