"""What the coefficients mean."""
