"""What the agents share that pass the user's words to a server, and read its answer aloud."""
