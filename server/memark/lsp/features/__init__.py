"""The language server's features, one module for each."""
