"""The `score` command: every row of a source with its probability, points, reasons and notes."""
