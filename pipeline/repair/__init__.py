"""Finding damage, and rebuilding all that can be derived."""
