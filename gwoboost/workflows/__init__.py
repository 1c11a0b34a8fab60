"""Each command's work, shared with the Python API."""
