"""Plumbing that every layer may use: files, other people's text, optional dependencies."""
