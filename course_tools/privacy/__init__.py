"""The one rule that keeps marks, exams and keys away from what students get."""
