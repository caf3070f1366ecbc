"""A conditional random field over the alignments of two strings (McCallum, Bellare and Pereira 2005)."""
