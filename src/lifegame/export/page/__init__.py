"""A living pattern as one web page, which needs neither Python nor the network."""
