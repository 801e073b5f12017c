"""Measures and calibrates `Checker`. docs/checker-figures.md has the results."""
