"""Turns the entries of `operations.py` into calls that HTTP, MCP and the command line share."""
