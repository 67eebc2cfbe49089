"""`maxd demo`: a whole speaker on a private bus, live or acted out in the simulated room."""
