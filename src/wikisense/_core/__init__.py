"""Building blocks with no knowledge of wikis: arrays, strings, sparse rows, checks, display."""

# Registers a handler, which must be in place before any feature is first called.
from wikisense._core import forks as forks
