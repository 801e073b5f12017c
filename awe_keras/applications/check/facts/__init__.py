"""Amounts, dates, times and addresses, which code can compare exactly."""
