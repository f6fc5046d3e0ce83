"""The names of the linking methods. Light to import, since the command line's help lists them."""

METHODS = ("full", "prior", "cosine", "taxonomy", "coherence")
DEFAULT_METHOD = "full"
ENRICH_METHODS = ("full", "3w")
