"""Mention detection: the words of a text, the names among them, and their candidate pages."""
