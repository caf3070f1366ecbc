"""Bibliography files <-> records."""
