"""Users' own names and entities."""
