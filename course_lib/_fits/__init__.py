"""Reads what the user gives: fits, formulas and new data. Refuses what it cannot use.

`adapters.read_likelihood` turns any fit into a `fitted.Fitted`, which is all that a report
needs. `likelihoods.read_likelihood` gives the model and data of a plain fit, for the
methods that refit it or compare likelihoods.
"""
