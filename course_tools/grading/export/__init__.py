"""Send marks and feedback back to the LMS."""
