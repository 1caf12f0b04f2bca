"""Where kernels run: this CPU, WebAssembly, WGSL, and clauses for a SAT solver."""
