"""The routes under /api/v1/. Like the pages, they only call services."""
