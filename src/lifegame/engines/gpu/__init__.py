"""The GPU engine. It runs WGSL shaders through wgpu, on any maker's card."""
