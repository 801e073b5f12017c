"""The one training loop, with its strategies and checkpoints."""
