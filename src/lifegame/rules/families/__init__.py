"""The families of rules. `registry.py` lists those that are read from a spelling."""
