"""Sound other than speech: tones, and what is fetched from a URL."""
