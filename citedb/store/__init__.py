"""Schema, views, reads and writes: the only code that writes to the database."""
