"""A text's people, organisations and places, linked or not."""
