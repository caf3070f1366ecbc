"""Every setting and its default, one section a file."""
