"""Reading tables of evidence, and writing results."""
