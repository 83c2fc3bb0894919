"""Git's formats: remote URLs, patches and conflict markers."""
