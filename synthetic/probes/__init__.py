"""Probes of a language model in a project: its test, its other wordings, and its repeats in service."""
