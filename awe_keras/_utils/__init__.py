"""Atomic files and the console. Nothing here knows about entailment."""
