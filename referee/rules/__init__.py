"""Pure functions: plain values in, a value and its reasons out."""
