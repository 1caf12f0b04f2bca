"""The app as a web page (in `static/`), shown in a browser tab, a window or a notebook."""
