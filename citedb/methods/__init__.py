"""Optional parsers, which `citedb train --method` makes. docs/design/methods.md describes them."""
