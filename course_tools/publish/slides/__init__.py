"""Decks to project, made from the same notebooks as the handouts."""
