"""Webhooks, and the export of everything."""
