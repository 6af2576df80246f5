"""Deterministic, replayable scores of applications against job versions."""
