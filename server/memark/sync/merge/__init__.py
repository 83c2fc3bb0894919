"""The merge. It is pure, and knows neither files nor protocols."""
