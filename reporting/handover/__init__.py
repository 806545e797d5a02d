"""The `export` command: a model as SQL or PMML, and cases to test those against."""
