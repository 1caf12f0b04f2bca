"""A rule as a compute shader in WGSL, the language of WebGPU."""
