"""The agent that makes the device a voice satellite of Home Assistant, over the ESPHome native API."""
