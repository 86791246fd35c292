"""Plans, and the materials that they name, made ready for students."""
