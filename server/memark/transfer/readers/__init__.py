"""The readers of the formats that can be imported. They never change their source."""
