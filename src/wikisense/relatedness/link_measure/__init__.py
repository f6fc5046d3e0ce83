"""Milne and Witten's relatedness by shared links."""
