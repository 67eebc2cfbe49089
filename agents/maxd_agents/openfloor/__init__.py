"""The gateway to a remote agent that speaks Open Floor."""
