"""Errors, notes and report text as values, and their English and Chinese wording."""
