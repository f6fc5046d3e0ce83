"""Runs the linker or the tagger over many documents, in order and resumably."""
