"""Reads a folder of Markdown notes as a wiki, and finds the prose in a note's source."""
