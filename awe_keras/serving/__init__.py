"""SavedModel export, and a client for TF Serving."""
