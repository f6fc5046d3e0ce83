"""Markup in; clean text, links and structure out."""
