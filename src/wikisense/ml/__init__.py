"""Small models: fitted by a library, then stored and applied as arrays."""
