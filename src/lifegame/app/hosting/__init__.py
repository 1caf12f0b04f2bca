"""A session in real time: its threads, its autosave, and a World that a program shares with it."""
