"""English coreference: mentions, what is known of them, and a scorer of their pairs."""
