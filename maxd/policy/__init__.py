"""The integrator's YAML policy: its schema, and reading it with errors that give file, line and cause."""
