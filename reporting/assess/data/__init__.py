"""What needs only the rows."""
