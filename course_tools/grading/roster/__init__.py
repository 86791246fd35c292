"""Who is in the class, and which student a name or an id stands for."""
