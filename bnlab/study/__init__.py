"""A study's settings, data and stages."""
