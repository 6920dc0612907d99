"""Phases, canonical JSON, the hash chain and its verifier. Nothing here needs Django."""
