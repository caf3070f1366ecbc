"""Labelled spans to a CSL-JSON record. `record.py` lists the steps. Nothing here imports numba."""
