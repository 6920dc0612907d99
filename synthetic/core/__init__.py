"""Generators. Nothing here needs Django."""
