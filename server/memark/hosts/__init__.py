"""What Memark knows about each program that runs agents, in one module for each."""
