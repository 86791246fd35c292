"""How people give marks: on the page that `course mark` serves, or in workbooks."""
