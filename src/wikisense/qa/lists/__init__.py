"""List questions: groups of items from text and from the wiki's structure, and their ranking."""
