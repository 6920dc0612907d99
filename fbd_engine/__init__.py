"""Accounts, projects, gates, the audit trail and jobs."""

__version__ = "0.1.0"
