"""Word vectors: in memory, in files and for download."""
