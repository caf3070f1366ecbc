"""What the one writer does to the tables."""
