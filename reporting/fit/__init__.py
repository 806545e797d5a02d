"""Design rows in, coefficients and their covariance out."""
