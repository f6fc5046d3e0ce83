"""The wiki's structure as users see it: infobox facts, backlinks and categories."""
