"""Rules for the code that memories cite."""
