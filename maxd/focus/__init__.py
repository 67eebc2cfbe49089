"""Who may listen, speak and play: a pure state machine, with no I/O and no clock. Start at `machine.py`."""
