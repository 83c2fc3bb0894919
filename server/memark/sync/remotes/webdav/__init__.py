"""A WebDAV folder as a remote."""
