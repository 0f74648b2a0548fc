"""Logs, metrics and the recent activity that the status page shows."""
