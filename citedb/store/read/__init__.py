"""What anyone may ask of the tables."""
