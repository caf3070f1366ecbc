"""The last stage: the people, venues, institutions and grants of the papers."""
