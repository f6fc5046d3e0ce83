"""Sentence encoders, and the loading of pretrained models."""
