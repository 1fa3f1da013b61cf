"""One procedure per phase or action: each asks questions and emits events."""
