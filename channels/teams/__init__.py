"""Microsoft Teams: proving who sent an activity, and drawing replies as Adaptive Cards."""
