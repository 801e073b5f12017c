"""More training pairs, made from the English sentences of a training split."""
