"""The interactive map of a chamber."""
