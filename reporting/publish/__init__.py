"""Configs in, published folders and an exit code out."""
