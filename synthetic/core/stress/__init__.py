"""Stress tests: a bias is planted in a run's own rows, level by level, until the plan's limits give way."""
