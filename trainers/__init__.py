"""Training programs. Run one with `python -m trainers.NAME --help`."""
