"""Generated data and stress tests."""
