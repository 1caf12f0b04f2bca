"""Sweeps: one start under many rules, with what becomes of it under each."""
