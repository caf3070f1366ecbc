"""Bibliography files <-> records."""

READERS_VERSION = "readers 3"
"""Stored with each bibliography. A release whose readers give more or other fields raises the number."""
