"""Data set readers, metrics and reports."""
