"""`check`, `rank` and `explain`. Each takes something that predicts."""
