"""The app in a terminal, drawn with Textual."""
