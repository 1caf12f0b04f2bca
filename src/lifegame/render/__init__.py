"""From worlds to pixels. Nothing here knows a file or a screen."""
