"""One stored encoding, and design rows from it."""
