"""Question answering: factoids, definitions and lists, each with its evidence."""
