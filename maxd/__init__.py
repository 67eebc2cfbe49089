"""Lets several voice assistants share one speaker and microphone."""
