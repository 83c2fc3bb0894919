"""The operations that a user or an agent performs on a library."""
