"""The features that the linker's models read."""
