"""Glyphs -> fragments -> lines in reading order, with the page furniture marked."""
