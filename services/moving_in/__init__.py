"""Importing people from another system's spreadsheets."""
