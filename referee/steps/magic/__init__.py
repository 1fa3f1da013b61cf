"""The Magic phase, with dice or with cards."""
