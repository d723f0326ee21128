"""The machinery of the searches that are driven by accuracy: evolution and greedy climbing."""
