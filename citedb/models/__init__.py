"""Shipped weights: arrays and JSON, never pickles."""

from pathlib import Path

MODELS = Path(__file__).parent
