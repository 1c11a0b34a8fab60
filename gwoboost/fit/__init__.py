"""Scale, search, train and boost one method on one set of training rows."""
