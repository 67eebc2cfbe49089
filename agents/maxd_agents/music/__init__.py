"""The reference agent that plays music and tells the time."""
