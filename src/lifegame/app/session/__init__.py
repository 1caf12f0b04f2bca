"""Everything that the app does, with no threads and no screen: commands go in, scenes come out."""
