"""How cells are stored outside the engines: as arrays, bitmaps and quadtrees of shared nodes."""
