"""The app as a web page, and its three homes: a browser, a window and a notebook."""
