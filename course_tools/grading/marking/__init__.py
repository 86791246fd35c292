"""The page that `course mark` serves."""
