"""Turn a wiki dump into a knowledge base, and understand text with it."""
