"""Chooses predictors, their shapes and their interactions, from development rows alone."""
