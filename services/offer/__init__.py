"""Offers, from a draft to the candidate's answer."""
