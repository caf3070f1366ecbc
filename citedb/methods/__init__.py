"""Optional parsers, which `citedb train --method` makes. docs/design/models.md describes them."""
