"""Citing code, and checking in each checkout whether the cited code is still the same."""
