"""What a person does with a library."""
