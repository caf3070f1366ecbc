"""The revisions, numbered in the order they apply."""
