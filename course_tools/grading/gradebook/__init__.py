"""The one record of a class: its files, results and marks."""
