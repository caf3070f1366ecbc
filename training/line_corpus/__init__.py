"""Documents with labelled lines: texts that others labelled, publishers' PDFs, and papers typeset for the purpose."""
