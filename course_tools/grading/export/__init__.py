"""Send marks and feedback back to Canvas or Moodle."""
