"""The operations, declared in one module for each area."""
