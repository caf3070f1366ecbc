"""The jobs that change no database: parsing, extracting, matching, exporting and training."""
