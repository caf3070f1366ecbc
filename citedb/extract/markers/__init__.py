"""The places where a text cites the entries of its reference list."""
