"""The diagnostic rules, one module for each."""
