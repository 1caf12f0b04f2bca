"""The interactive app.

`session/` is what it does, and `hosting/` gives a session its threads and autosave. `web/` and
`terminal/` are its front ends, and `launch.py` opens the web one.
"""
