"""The front matter of a paper: title, byline, abstract and the rest."""
