"""What people say, as commands and numbers, for the daemon and the SDK alike."""
