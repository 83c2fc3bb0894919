"""Reading a shell line without running it: the commands in it, and the files that they name."""
