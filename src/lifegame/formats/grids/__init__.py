"""Reading the grids that people type, and that their own programs and spreadsheets write.

These files have no signature. So a reading is accepted only if it explains every line, and where
two readings do, the user is asked to choose. `preamble.py` and `sizes.py` remove the lines above
the grid, `nested.py` and `json_objects.py` take rows out of brackets, and `reader.py` passes the
rows to `picture.py`, `table.py` or `positions.py`.
"""
