"""Data sets and metrics for questions."""
