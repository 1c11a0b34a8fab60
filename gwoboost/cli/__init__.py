"""Commands and their display. The work is done in `workflows`."""
