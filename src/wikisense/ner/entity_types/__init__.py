"""Gives each page a type such as PER, ORG or LOC."""
