"""Each column's role, its missing values, and whether it gives the target away."""
