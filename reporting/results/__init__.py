"""The types of results.json and manifest.json, and their migrations. Nothing here runs a stage."""
