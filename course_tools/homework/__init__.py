"""Read a homework's source, release it and rehearse it."""
