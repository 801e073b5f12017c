"""More to learn from: a teacher's labels, and made pairs."""
