"""Labelled pairs and their splits, from files and from named sets."""
