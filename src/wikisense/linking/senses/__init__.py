"""Word senses, as the targets of links."""
