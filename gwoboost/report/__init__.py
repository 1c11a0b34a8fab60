"""Tables, figures and documents, made from a run folder alone."""
