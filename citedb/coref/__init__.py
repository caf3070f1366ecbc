"""Mentions -> canopies -> edge weights -> partition."""
