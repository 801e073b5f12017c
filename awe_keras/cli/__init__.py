"""`python -m awe_keras`, with one file for each command.

A command has `add_flags(parser)` and `run(flags)`, and its docstring is its
help. `run` checks its flags before it loads a model, so that a mistake is
reported at once.
"""
