"""Runs the stages: ingest, nightly, reprocess, workers, the command line and the Python API."""
