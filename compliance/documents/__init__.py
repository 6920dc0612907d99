"""Builds documents from a cycle's evidence. They are written in English, whoever is reading."""
