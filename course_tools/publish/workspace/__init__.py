"""A student's working folder: their own copies of the lessons and the homework."""
