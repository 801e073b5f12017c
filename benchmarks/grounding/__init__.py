"""Measures and calibrates `Checker`. Its card has the results."""
