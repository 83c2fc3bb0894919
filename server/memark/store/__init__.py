"""Files on disk: where they are, and how they are changed safely."""
