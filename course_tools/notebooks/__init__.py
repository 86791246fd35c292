"""Notebooks themselves: reading, pairs, running, links and the numbers in prose."""
