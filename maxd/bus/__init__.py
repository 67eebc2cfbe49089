"""D-Bus. `interfaces.py` describes the public surface once, for the server, its introspection and the client."""
