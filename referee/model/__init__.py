"""Armies, rulesets and dice expressions, as validated values."""
