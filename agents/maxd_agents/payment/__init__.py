"""An example payment agent. No money moves."""
