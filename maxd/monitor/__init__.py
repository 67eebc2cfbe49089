"""`maxd monitor`: what the device hears and does, live. `docs/monitor.md` is its manual."""
