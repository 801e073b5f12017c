"""A Keras model as a graph that takes text: in this process, or on disk."""
