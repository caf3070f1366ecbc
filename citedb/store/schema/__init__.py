"""The tables and views, and how a database comes to have them."""
