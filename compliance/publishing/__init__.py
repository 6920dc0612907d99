"""Publishes metadata to the AI-on-Demand catalogue."""
