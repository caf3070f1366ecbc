"""Optional parsers, which `citedb train --method` makes. docs/methods.md compares them."""
