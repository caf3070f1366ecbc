"""The read stage: which files are due, what they hold, and which of their entries are stored already."""
