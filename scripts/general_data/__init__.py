"""Builds the training files of the `general` preset. See `__main__`."""
