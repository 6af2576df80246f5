"""People side by side. It shows where they differ, and leaves the choice to a person."""
