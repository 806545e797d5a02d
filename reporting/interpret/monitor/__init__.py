"""The words of a monitoring report."""
