# %% [markdown]
# # Odds
#
# *What a bookmaker means.*
#
# ## Evens
#
# The odds are even. See [the fit](05_budworm.ipynb).
