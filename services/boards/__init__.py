"""Feeds for job boards, and the applications that boards send."""
