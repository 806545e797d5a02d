"""What needs only scores and outcomes, and so serves validation and monitoring alike."""
