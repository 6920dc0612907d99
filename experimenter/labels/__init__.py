"""What happens before training: who labelled the data, and how it was curated."""
