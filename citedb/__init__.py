"""Papers and citations from PDFs, bibliographies and web sites."""
