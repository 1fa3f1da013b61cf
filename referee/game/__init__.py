"""Drives the steps, writes the journal and undoes."""
