# %% [markdown]
# # An assay
#
# Our [data](assay.csv) stand in for the moths.
