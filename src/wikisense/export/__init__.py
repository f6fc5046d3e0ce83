"""Data out: a dump's articles, or a knowledge base's tables, as files for other tools."""
