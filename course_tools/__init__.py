"""The `course` command. A student's notebook never imports this package."""
