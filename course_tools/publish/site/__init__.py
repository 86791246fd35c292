"""A site: self-contained pages for the screen and for print, their decks and downloads."""
