"""Finds documents, articles and passages by their words and by their meaning."""
