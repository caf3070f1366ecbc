"""Rebuilds the shipped models from a corpus folder."""
