"""Keeping the team memories of trusted repositories in the index, as read-only rows."""
