"""Posts to words, labels and term matrices."""
