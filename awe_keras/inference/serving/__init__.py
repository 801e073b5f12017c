"""TF Serving's addresses and its two protocols."""
