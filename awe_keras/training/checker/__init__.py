"""Trains the network of `Checker` on labelled answers."""
