"""A table and a model, sent in one step: their tests and, after a release, the review of the retrain."""
