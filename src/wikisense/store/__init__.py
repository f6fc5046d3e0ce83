"""The folder format of a knowledge base, and typed views of its parts."""
