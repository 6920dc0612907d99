"""The document model and the bundle format. Nothing here needs Django."""
