"""Making text safe for a model: secrets, invisible characters, and text that poses as Memark's."""
