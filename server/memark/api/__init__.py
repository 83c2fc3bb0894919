"""All that the front ends use: the operations, background jobs and change events."""
