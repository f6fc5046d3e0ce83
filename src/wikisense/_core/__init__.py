"""Building blocks with no knowledge of wikis: arrays, strings, sparse rows, checks, display."""
