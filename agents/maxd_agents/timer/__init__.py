"""The reference agent that keeps timers."""
