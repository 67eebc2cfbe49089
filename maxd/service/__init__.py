"""The daemon's D-Bus service: a class for each interface, and who may call what. Start at `server.py`."""
