"""Views of results.json. Nothing here computes a statistic."""
