"""The rules for problems that the parser itself finds. Each adds the quick fixes for one code."""
