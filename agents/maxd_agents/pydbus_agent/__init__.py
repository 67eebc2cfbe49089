"""An agent in one file, on plain pydbus."""
