"""Whether sources support claims."""
