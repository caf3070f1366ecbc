"""Files into the database: where they come from, which are due, and reading them."""
