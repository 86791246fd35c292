"""The parts of `impute`: a table's columns, the terms that link them, and the chain."""
