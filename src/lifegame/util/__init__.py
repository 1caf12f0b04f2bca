"""Helpers that know nothing of cellular automata: numbers, memory, files, time and threads."""
