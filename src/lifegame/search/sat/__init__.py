"""Searches with a SAT solver: for a pattern's past, and for still lifes, oscillators and ships."""
