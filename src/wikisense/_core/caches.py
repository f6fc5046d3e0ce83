"""Where things are kept that can be made again: compiled kernels, and notes of checked files."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """`WIKISENSE_CACHE`, else the user's cache folder."""
    import platformdirs

    return Path(os.environ.get("WIKISENSE_CACHE") or platformdirs.user_cache_dir("wikisense"))


def portability_mark() -> Path:
    """If this file exists, kernels are compiled for their processor's whole family."""
    return cache_folder() / "portable"
