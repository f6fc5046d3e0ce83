"""The silver corpus: sentences whose names are labelled by the types of their links."""
