"""Named entity recognition: types of pages, a silver corpus made from them, and the tagger."""
