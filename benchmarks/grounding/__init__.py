"""Measures and calibrates `Checker`. docs/checking.md has the results."""
