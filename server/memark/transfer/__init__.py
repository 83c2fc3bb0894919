"""Import, export, and moving the library to another folder."""
