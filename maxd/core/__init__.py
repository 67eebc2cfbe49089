"""The control process behind its D-Bus face: it runs the focus rules against the clock, the policy and the audio."""
