"""Partition -> canonical records -> better labellings."""
