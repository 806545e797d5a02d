"""YAML in, a typed and frozen config out."""
