"""The name tagger, a linear CRF trained on the silver corpus."""
