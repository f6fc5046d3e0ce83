"""From names in text to the pages that they mean."""
