"""Explicit Semantic Analysis: texts as weighted articles."""
