"""One tagger for the short texts of a paper: headers, affiliations and acknowledgements."""
