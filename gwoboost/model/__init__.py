"""A trained model and its uses."""
