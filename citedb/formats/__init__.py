"""Bibliography files <-> records."""

READERS = "readers 2"
"""Stored with each bibliography. A release whose readers give more or other fields raises the number."""
