"""One thin writer for each format. Nothing here computes a statistic or words a sentence."""
