"""Says whether sources support claims. `checking.py` runs the steps in turn.

The files of this package share these terms:

- A *statement* is a sentence, a heading, or a value with its key.
- A *piece* is a statement of the sources, or a stretch of an over-long one. Its
  *place* is its number in the `Index`.
- A *claim* is what gets a verdict, usually one sentence of the answer.
- A *part* is as much of a claim as the network scores at once, usually all.
- A part's *evidence* is the few pieces that the network reads with it.
- A *fact* is an amount, a date, a time or an address, which code compares.
- *Talk* is a claim that asserts nothing, such as a greeting.
"""
