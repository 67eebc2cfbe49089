"""What agents share, and the user's say in it. Content lives in memory only; consent and the record are stored."""
