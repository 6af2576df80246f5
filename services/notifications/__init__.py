"""Telling staff what needs them."""
