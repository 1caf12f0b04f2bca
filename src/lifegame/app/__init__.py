"""One page, in `static/`, and its three hosts: a browser tab, a window and a notebook widget."""
