"""Puts the same cases to a language model for each group, and reads its replies into a table."""
