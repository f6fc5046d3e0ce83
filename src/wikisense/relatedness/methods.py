"""The names of the measures. Light to import, since the command line's help lists them."""

METHODS = ("esa",)
DEFAULT_METHOD = "esa"
