"""How well probabilities agree with labels."""
