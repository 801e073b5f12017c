"""Pair files, named data sets and batching."""
