"""Notebook 09: the second paper's tables, figures and networks."""
