"""The census: many soups, run until they settle, and their objects counted."""

# The defaults are here so that `lifegame --help` can show them without importing the census.
USUAL_SIZE, USUAL_SYMMETRY, USUAL_GENERATIONS = 16, "C1", 30_000
