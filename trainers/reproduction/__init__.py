"""The AWE paper's experiments, with the controls that it lacks."""
