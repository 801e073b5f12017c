"""Metrics, calibration, explanations and plots."""
