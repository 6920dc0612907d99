"""Backups, restoring and upgrades. The format is described in docs/backups.md."""
