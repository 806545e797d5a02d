"""A model turns rows into scores. It holds none of the rows that it came from."""
