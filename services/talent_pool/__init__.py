"""Keeping hold of good people: tags, pools, saved searches, and finding those who fit a new job."""
