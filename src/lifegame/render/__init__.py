"""Turning worlds into pixels. Files are written in `export`, and screens are drawn in `app`."""
