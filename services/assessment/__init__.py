"""Tests that candidates take, and their results."""
