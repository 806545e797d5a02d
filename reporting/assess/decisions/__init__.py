"""What a fitted model would decide: its grades, its cutoff, its reasons, and how groups fare."""
