"""The daemon as a process: its life, its log, and what it says to systemd."""
