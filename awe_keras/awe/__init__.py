"""Asymmetric word embeddings: mining word pairs, training, querying."""
