"""Questions, and what an article is missing."""
