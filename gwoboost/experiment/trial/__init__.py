"""One split's work: fitting, scoring and explaining every method."""
