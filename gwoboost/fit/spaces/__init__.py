"""What an optimiser can search: one file for each meaning of a position."""
