"""What needs the fit itself: diagnostics, cross-validation and challengers."""
