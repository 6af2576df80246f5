"""Private links, by which a candidate opens one page without signing in."""
