"""Measures of how related two texts are."""
