"""Published linkers, kept under their own names."""
