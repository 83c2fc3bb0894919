"""Reading exports and other tools' files into the library. Sources are never changed."""
