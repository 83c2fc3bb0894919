"""The text that a model gets, and when it gets it."""
