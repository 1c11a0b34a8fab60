"""Applying a model to a table."""
