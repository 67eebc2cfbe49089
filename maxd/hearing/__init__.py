"""From microphone samples to wakes. `path.Hearing` is the way in."""
