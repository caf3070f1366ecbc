"""Journals, meetings and series: their names, and which of those are one."""
