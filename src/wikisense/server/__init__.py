"""The HTTP server: it parses, calls a `Wiki`, and replies."""
