"""A release in service: its live decisions, alerts and incidents."""
