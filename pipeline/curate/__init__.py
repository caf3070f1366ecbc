"""Making and undoing curators' decisions."""
