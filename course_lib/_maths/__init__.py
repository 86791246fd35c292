"""Likelihoods, Newton's method and linear algebra, on plain arrays."""
