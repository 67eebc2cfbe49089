"""Puts an unmodified music player behind maxd. `docs/players.md` is the manual."""
