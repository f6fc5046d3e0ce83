"""scikit-learn, spaCy and agents."""
