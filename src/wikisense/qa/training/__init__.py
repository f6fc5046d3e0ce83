"""Fits the shipped model of `ask`: `python -m wikisense.qa.training --help`."""
