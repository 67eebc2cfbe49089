"""Picks the agents for a request. `rules.py` decides; a worker process supplies the evidence that costs time."""
