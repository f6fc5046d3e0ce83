"""Factoid questions: candidate phrases, their features, and the two stages that rank them."""
