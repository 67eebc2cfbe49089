"""Finds wake words in sound: the engines that score it, the rules that make scores a wake, and where the word ends."""
