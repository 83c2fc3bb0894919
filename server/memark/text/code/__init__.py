"""Symbols and digests of source code. These modules load tree-sitter, so the hook never imports them."""
