"""Markers' sheets: `course sheet` hands one out, and `course collect` takes it back.

A sheet is about questions, students and marks. It does not care whether the work is a
notebook or a script on paper.
"""
