"""The agent that talks through any OpenAI-compatible endpoint."""
