"""Each writer knows one format, and nothing of experiments."""
