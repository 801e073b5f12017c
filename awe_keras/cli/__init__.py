"""`python -m awe_keras`, one file a command.

A command has `add_flags(parser)` and `run(flags)`, and its docstring is its
help. TensorFlow is imported inside `run`, after the checks that need no model.
"""
