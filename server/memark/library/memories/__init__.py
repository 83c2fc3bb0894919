"""Creating, finding and organising memories."""
