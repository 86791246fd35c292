"""From one student's files to their results and their written work."""
