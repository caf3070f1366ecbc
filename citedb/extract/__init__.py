"""File -> lines -> paper or not -> header, reference strings and citation contexts."""
