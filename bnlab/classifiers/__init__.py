"""Bayesian network classifiers as scikit-learn estimators."""
