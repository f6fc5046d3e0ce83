"""Expands a wiki's own templates and the parser functions, before the scanner reads a page.

Wikitext goes in and wikitext comes out. A call that has a pattern, or that cannot be expanded, is
*deferred*: it is written out again, with its arguments expanded, for the scanner to deal with.
"""
