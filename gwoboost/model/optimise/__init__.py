"""Searching a model's inputs for its best prediction."""
