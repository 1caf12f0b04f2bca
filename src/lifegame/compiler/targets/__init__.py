"""Where kernels run. So far there is one target: this machine's CPU."""
