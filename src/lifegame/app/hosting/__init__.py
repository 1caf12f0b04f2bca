"""What runs a session in real time: its threads, its autosave, and the sharing of a World."""
