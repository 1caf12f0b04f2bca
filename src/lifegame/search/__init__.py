"""Searches that run many worlds, on one core or on many machines."""
