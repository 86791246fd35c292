"""The one form of a question, which papers, quizzes, pages, decks and notebooks write."""
