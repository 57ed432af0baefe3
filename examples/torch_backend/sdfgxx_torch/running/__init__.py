"""From source to a call."""
