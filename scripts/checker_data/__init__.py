"""The checker's training rows: written, public and made by rule."""
