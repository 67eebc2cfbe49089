"""Reference agents and bridges, built on `maxd.sdk` alone."""
