"""An example shop. Nothing is really bought."""
