"""Where cells live: rectangles, lattices and boards, and the order in which cells are updated."""
