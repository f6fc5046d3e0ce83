"""Question answering: factoids, definitions and lexicon, each with its evidence."""
