"""The `maxd` command."""
