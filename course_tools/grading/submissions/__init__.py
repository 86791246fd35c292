"""From a download to the files of each student in the gradebook."""
