"""Referrals, agencies, campus events and walk-ins."""
