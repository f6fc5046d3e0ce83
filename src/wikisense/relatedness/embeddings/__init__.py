"""Dense vectors of terms, pages and texts, learned from the wiki."""
