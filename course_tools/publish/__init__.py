"""Whatever goes to students: a site with its decks, a working folder, or one set."""
