"""What each session has chosen to load, and what it has been sent."""
