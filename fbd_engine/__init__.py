"""Accounts, projects, gates, the audit trail and jobs."""

__version__ = "0.2.0"
