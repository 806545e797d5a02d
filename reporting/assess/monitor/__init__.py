"""A model or a score on later data: what is measured, and the one judgement that is made of it."""
