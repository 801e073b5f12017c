"""Maintenance scripts. Run them from a checkout: `python -m scripts.NAME`."""
