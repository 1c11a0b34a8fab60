"""Models from other libraries, for the other rows of a paper's table."""
