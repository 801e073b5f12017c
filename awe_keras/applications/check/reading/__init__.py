"""Reads each form of text into short statements that stand alone."""
