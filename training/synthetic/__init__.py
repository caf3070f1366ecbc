"""Labelled reference strings, made by printing real records in many styles and damaging them."""
