"""Histories of three devices that change one library, sync, race and crash."""
