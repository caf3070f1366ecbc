"""Reports over the database."""
