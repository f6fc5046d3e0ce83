"""Types of pages, a silver corpus made from them, and the name tagger."""
