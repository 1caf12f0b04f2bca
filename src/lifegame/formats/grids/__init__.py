"""The grids that people type, and that their own programs and spreadsheets write.

No signature says which kind a file is. So a reading is accepted only if it accounts for every line,
and where two readings do, the user is asked to choose. `preamble.py` and `sizes.py` take off what
stands above the grid, `nested.py` and `json_objects.py` take its rows out of brackets, and
`reader.py` hands them to `picture.py`, `table.py` or `positions.py`.
"""
