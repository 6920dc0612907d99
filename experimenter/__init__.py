"""Datasets, runs and monitoring."""
