"""Reference string -> N-best labellings -> record."""
