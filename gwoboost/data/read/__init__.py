"""From a file to named columns: file → grid → table."""
