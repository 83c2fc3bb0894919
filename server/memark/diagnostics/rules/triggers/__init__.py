"""The rules about triggers and guards."""
