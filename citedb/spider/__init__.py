"""URLs -> files."""
