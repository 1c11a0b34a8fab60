"""Which rows may be separated. One splitter makes every split, holdout and fold of a run."""
