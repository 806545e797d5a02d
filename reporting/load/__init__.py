"""A config in, typed columns and an account of every row out."""
