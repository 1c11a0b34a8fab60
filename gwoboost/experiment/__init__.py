"""From a config to a run folder: trials, their storage and their statistics."""
