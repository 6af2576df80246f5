"""Times a running `talentflow demo --candidates 100000` as its users meet it. docs/performance.md has the method."""
