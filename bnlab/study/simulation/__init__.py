"""Simulated data for the demo studies. No real person cast or wrote any of it."""
