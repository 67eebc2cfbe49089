"""Joins the focus rules to the clock, the policy, the disk and the sound card. `engine.py` is the place to start."""
