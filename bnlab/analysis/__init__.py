"""What joins texts and classifiers: comparisons, evidence and contrasts."""
