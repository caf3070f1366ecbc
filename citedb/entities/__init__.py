"""People, venues, institutions and grants."""
