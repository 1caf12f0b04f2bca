"""The census: many soups, run until they settle, and their objects counted."""
