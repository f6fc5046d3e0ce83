"""Finding, fetching and reading dumps."""
