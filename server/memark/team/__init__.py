"""What a user does with team memory: sharing, trusting, reviewing and exporting it."""
