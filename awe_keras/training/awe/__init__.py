"""Mining word pairs, and each way of fitting AWE tables to them."""
