"""The build: its sources, its stages in order, and their checkpoints."""
