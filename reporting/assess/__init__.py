"""A fit and its samples in, every other statistic out."""
