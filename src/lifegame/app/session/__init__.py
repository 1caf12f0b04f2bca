"""All that the app does, with no threads and no screen: commands go in, and scenes come out."""
