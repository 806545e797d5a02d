"""Runs the stages in order for one config, and gives its results."""
