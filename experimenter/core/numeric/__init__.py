"""Audits of a number for each item, and of rankings. docs/evaluations.md gives the methods."""
