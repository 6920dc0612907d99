"""The example project: a bank's in-house credit scoring, on generated data."""
