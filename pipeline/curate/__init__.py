"""Curators' decisions: making them, undoing them, and what those in force amount to."""
