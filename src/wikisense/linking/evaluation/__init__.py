"""Data sets and metrics for linking and word senses."""
