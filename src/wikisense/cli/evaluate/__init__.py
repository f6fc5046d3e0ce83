"""The command `evaluate`: a module for each task."""
