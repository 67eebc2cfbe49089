"""D-Bus as both sides use it: the interfaces' one description, a connection, and the calling side."""
