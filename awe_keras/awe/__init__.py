"""The two tables of asymmetric word embeddings, in NumPy."""
