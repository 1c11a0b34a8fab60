"""Trainers, and the one loop that stops them."""
