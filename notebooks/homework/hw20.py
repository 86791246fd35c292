# %% [markdown]
# # Homework 20. Counts
#
# *Compare the rates at which ships are damaged, and decide how far to trust an experiment on wool.*
#
# This set follows [lesson 20](../20_counts.ipynb), and takes about 90 minutes.
#
# McCullagh and Nelder (1983) give records of damage to ships. The ships are grouped by `type` (A to E), by the five years in which they were built (`year` 60 means 1960 to 1964) and by the `period` in which they sailed (60 means 1960 to 1974, and 75 means 1975 to 1979). Each row gives the group's total months of `service`, and its number of damage `incidents`. One ship can be damaged more than once.

# %%
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

from course_lib import anova, goodness_of_fit, load, odds_ratios

### BEGIN KEY
from course_lib.homework import key

### END KEY

# %% [markdown]
# Some groups had no service. A ship built after 1974, for example, cannot have sailed in the earlier period. Their zero counts say nothing about a rate, and the log of their exposure is not finite, so we drop them.

# %%
ships = load("ships").query("service > 0").reset_index(drop=True)
ships.head(8)

# %% [markdown]
# ## Rates
#
# ### Question `crude`: Before any model
#
# For each type of ship, from A to E, how many incidents were there per 1,000 months of service?

# %%
### BEGIN SOLUTION
totals = ships.groupby("type")[["incidents", "service"]].sum()
crude = 1000 * totals["incidents"] / totals["service"]
### END SOLUTION

# %%
### BEGIN KEY
row_rates = 1000 * ships["incidents"] / ships["service"]
key.question(
    "crude",
    crude,
    points=1,
    hint="A rate is the total of the events divided by the total exposure.",
    mistakes={
        "That averages the rows' rates, but some rows have far more service.": (
            row_rates.groupby(ships["type"]).mean()
        ),
        "Those are for one month.": crude / 1000,
    },
)
### END KEY

# %% [markdown]
# ### Question `poisson_deviance`: The deviance, for any counts
#
# Write a function that takes arrays of counts `y` and expected counts `mu`, and returns the Poisson deviance $2(\log L_{\max} - \log L_{\text{mod}})$. A count may be zero, or several hundred. The two arrays may have different totals. `stats.poisson.logpmf(y, mu)` is the log of one Poisson probability.

# %%
def poisson_deviance(y, mu):
    """The deviance of the expected counts mu, for the observed counts y."""
    ### BEGIN SOLUTION
    return 2 * (stats.poisson.logpmf(y, y) - stats.poisson.logpmf(y, mu)).sum()
    ### END SOLUTION


# %%
### BEGIN KEY
key.question(
    "poisson_deviance",
    poisson_deviance,
    points=2,
    hint="What does the maximal model expect in each row?",
    shown=[
        (np.array([3, 0, 12, 7]), np.array([4.5, 1.5, 8.0, 11.0])),
        (np.array([420, 0, 250]), np.array([380.0, 0.4, 300.0])),
    ],
    unseen=[(np.array([0, 0, 1, 900, 35]), np.array([0.2, 3.0, 2.5, 700.0, 35.0]))],
    mistakes={
        "A term is missing. It is zero only if the two totals are equal.": (
            lambda y, mu: 2 * special.rel_entr(y, mu).sum()
        ),
        "A count of zero still adds to the deviance.": (
            lambda y, mu: poisson_deviance(y[y > 0], mu[y > 0])
        ),
        "Where is the maximal model in your function?": (
            lambda y, mu: -2 * stats.poisson.logpmf(y, mu).sum()
        ),
        "That is Pearson's statistic.": lambda y, mu: ((y - mu) ** 2 / mu).sum(),
    },
)
### END KEY

# %% [markdown]
# ### Question `later`: Earlier and later
#
# Fit a Poisson regression for the rate of damage, with `type`, `year` and `period` all as factors. What is the rate ratio for the later period against the earlier one?

# %%
### BEGIN SOLUTION
def fit_rates(terms, **exposure):
    family = sm.families.Poisson()
    return smf.glm(f"incidents ~ {terms}", ships, family=family, **exposure).fit()


terms = "type + C(year) + C(period)"
damage = fit_rates(terms, exposure=ships["service"])
later = np.exp(damage.params["C(period)[T.75]"])
print(goodness_of_fit(damage))
### END SOLUTION

# %%
### BEGIN KEY
def period_ratio(terms, **exposure):
    return np.exp(fit_rates(terms, **exposure).params["C(period)[T.75]"])


key.question(
    "later",
    later,
    points=2,
    hint="Decide what the exposure is. C() makes a column of numbers into a factor.",
    mistakes={
        "The exposure is missing, or its logarithm has been taken twice.": (
            period_ratio(terms)
        ),
        "That leaves out type and year. Adjust for both.": period_ratio(
            "C(period)", exposure=ships["service"]
        ),
        "That treats the year of construction as a number.": period_ratio(
            "type + year + C(period)", exposure=ships["service"]
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `fleet`: A forecast
#
# An owner's ships are of type E, and were built in 1970 to 1974. They will have 600 months of service in total, under the conditions of the later period. How many incidents does the model expect, and what is its probability of no incidents? Give the two numbers in that order.

# %%
### BEGIN SOLUTION
owned = pd.DataFrame({"type": ["E"], "year": 70, "period": 75})
monthly_rate = damage.predict(owned)[0]
fleet = [600 * monthly_rate, stats.poisson.pmf(0, 600 * monthly_rate)]
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "fleet",
    fleet,
    points=2,
    rtol=0.02,
    hint="Find the expected count first. The Poisson distribution gives the rest.",
    mistakes={
        "Those are for one month. Does predict know the exposure?": [
            monthly_rate,
            np.exp(-monthly_rate),
        ],
        "The second is the probability of at least one.": [fleet[0], 1 - fleet[1]],
    },
)
### END KEY

# %% [markdown]
# ### Question `safest`: Is type B the least safe?
#
# Type B has the most incidents by far. Compare it with type A in three ways: by the counts, by the crude (unadjusted) rates, and by the model's rate ratio. Explain why the three comparisons differ. Then look at the dispersion. How does it affect what you would tell a buyer?

# %%
### BEGIN SOLUTION
phi = damage.pearson_chi2 / damage.df_resid
by_row = smf.gee(
    damage.model.formula,
    ships.index.to_numpy(),
    ships,
    family=sm.families.Poisson(),
    exposure=ships["service"],
).fit(cov_type="bias_reduced")
ratios = odds_ratios(by_row, df=by_row.df_resid)
b_against_a = ratios.loc[("type", "B"), ["estimate", "lower", "upper"]].to_numpy()
print(totals.assign(rate=crude).round(2))
print(f"dispersion {phi:.2f}, ratio and limits {b_against_a.round(2)}")
### END SOLUTION

# %% [markdown]
# ### BEGIN SOLUTION
# Type B has 6<!--= totals["incidents"]["B"] / totals["incidents"]["A"] --> times as many incidents as A, but far more service, so its crude rate is only 0.41<!--= crude["B"] / crude["A"] --> times A's. The model compares ships built and sailed at the same times, and gives 0.58<!--= b_against_a[0] -->. B's crude rate is low partly because much of its service was by the oldest ships and in the earlier period, which both had lower rates. The dispersion is 1.69<!--= phi -->, so I would not trust the Poisson interval. The bias-reduced sandwich with t gives 0.43 to 0.78<!--= b_against_a[1:] -->. That is no wider, because most of the extra variation is in types C, D and E.<!--= (damage.resid_pearson[ships['type'] > 'B'] ** 2).sum() > 0.8 * damage.pearson_chi2 --> The extra variation may mean that some ships are damaged more easily, or that the differences between types depend on the year of building. So the ratio is only an average over the years. B's record is better than A's, by an uncertain amount. This was not an experiment, and the types may have sailed different routes.
# ### END SOLUTION

# %%
### BEGIN KEY
key.written(
    "safest",
    rubric={
        "Explains the gap between counts and rates by the exposure": 1,
        "Explains the gap between crude and fitted ratios by year and period": 1,
        "Finds a dispersion above 1, and allows for it, best with the sandwich": 1,
    },
)
### END KEY

# %% [markdown]
# ## Choose the method
#
# Tippett (1950) reports an experiment in weaving. Cloth was woven from two kinds of `wool`, each at low, medium and high `tension`. There were nine looms for each combination. Here a "loom" means a fixed length of thread (yarn), and `breaks` counts how often it broke.

# %%
looms = load("warpbreaks")
looms.groupby(["wool", "tension"])["breaks"].agg(["mean", "var"]).round(1)


# %% [markdown]
# ### Question `bad_loom`: Planning for a bad loom
#
# A factory wants the probability of *more than* 70 breaks in one loom of wool A at low tension. Give each of the six combinations its own mean, with `wool * tension`. Choose a distribution from the lesson that suits these data. Fit one model to all the looms by maximum likelihood, and use it to answer.

# %%
### BEGIN SOLUTION
def fit_breaks(formula):
    model = smf.negativebinomial(formula, looms)
    start = model.fit(maxiter=500, disp=False).params
    return model.fit(start, method="newton", disp=False)


weaving = "breaks ~ wool * tension"
negbin = fit_breaks(weaving)
mean_breaks = negbin.predict(pd.DataFrame({"wool": ["A"], "tension": "L"}))[0]


def over(limit, alpha):
    return stats.nbinom.sf(limit, 1 / alpha, 1 / (1 + alpha * mean_breaks))


bad_loom = over(70, negbin.params["alpha"])
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "bad_loom",
    bad_loom,
    points=3,
    hint="Compare the variances with the means. For SciPy, see the lesson's draw_spread.",
    mistakes={
        "That assumes that the variance equals the mean. Does it?": (
            stats.poisson.sf(70, mean_breaks)
        ),
        "That fixes alpha at 1. Estimate it.": over(70, 1),
        "That includes exactly 70 breaks.": over(69, negbin.params["alpha"]),
        "SciPy's first parameter is 1 / alpha.": over(70, 1 / negbin.params["alpha"]),
    },
)
### END KEY

# %% [markdown]
# ### Question `drop`: Does tension affect both wools equally?
#
# With the same kind of distribution, give the likelihood-ratio statistic for the interaction of `wool` and `tension`. Estimate all the parameters separately in each of the two models.

# %%
### BEGIN SOLUTION
additive = "breaks ~ wool + tension"
smaller = fit_breaks(additive)
drop = 2 * (negbin.llf - smaller.llf)
### END SOLUTION

# %%
### BEGIN KEY
def drop_for(family):
    small, large = (smf.glm(f, looms, family=family).fit() for f in (additive, weaving))
    return small.deviance - large.deviance


def own_deviance(formula, fit):
    family = sm.families.NegativeBinomial(alpha=fit.params["alpha"])
    return smf.glm(formula, looms, family=family).fit().deviance


key.question(
    "drop",
    drop,
    points=2,
    hint="Compare the two fits' log-likelihoods, which statsmodels calls llf.",
    mistakes={
        "That assumes that the variance equals the mean.": drop_for(
            sm.families.Poisson()
        ),
        "That fixes alpha at 1.": drop_for(sm.families.NegativeBinomial(alpha=1)),
        "That holds alpha at the larger model's estimate.": drop_for(
            sm.families.NegativeBinomial(alpha=negbin.params["alpha"])
        ),
        "Deviances with different values of alpha cannot be compared. Use llf.": (
            own_deviance(additive, smaller) - own_deviance(weaving, negbin)
        ),
        "The statistic is a multiple of that difference.": drop / 2,
    },
)
### END KEY

# %% [markdown]
# ### Question `advice`: Advising the factory
#
# A colleague has tested that interaction with a Poisson model, and says that the evidence is extremely strong. Repeat her test. Then write a paragraph for the factory. Which test do you trust, and why? How strong is the evidence? What should the factory avoid?

# %%
### BEGIN SOLUTION
small, large = (
    smf.glm(formula, looms, family=sm.families.Poisson()).fit()
    for formula in (additive, weaving)
)
p_values = anova(small, large)["p_value"].iloc[1], stats.chi2.sf(drop, 2)
print(f"Poisson p = {p_values[0]:.0e}, negative binomial p = {p_values[1]:.3f}")

by_loom = smf.gee(weaving, looms.index.to_numpy(), looms, family=sm.families.Poisson())
by_loom = by_loom.fit(cov_type="bias_reduced")
W, _, q = by_loom.wald_test_terms(scalar=True).table.loc["wool:tension"]
df = by_loom.df_resid
p_sandwich = stats.f.sf(W * (df - q + 1) / (q * df), q, df - q + 1)
print(f"sandwich p = {p_sandwich:.3f}")
### END SOLUTION

# %% [markdown]
# ### BEGIN SOLUTION
# Her test gives $p = 8 \times 10^{-7}$<!--= p_values[0] -->, but it assumes that the variance equals the mean. The dispersion is 3.8<!--= large.pearson_chi2 / large.df_resid -->. A wrong model for the mean cannot be the cause, since every combination has its own mean. Perhaps lengths of thread differ in quality, or one break leads to another. The negative binomial allows for that, and gives $p = 0.02$<!--= p_values[1] -->. The bias-reduced sandwich assumes no rule for the variance, so I trust it most. It gives $p = 0.045$<!--= p_sandwich -->: moderate evidence that the wools respond differently to tension. The clearest advice is to avoid wool A at low tension, which averaged 45<!--= mean_breaks --> breaks. No other combination averaged more than 29<!--= looms.groupby(["wool", "tension"])["breaks"].mean().nlargest(2).iloc[1] -->.
# ### END SOLUTION

# %%
### BEGIN KEY
key.written(
    "advice",
    rubric={
        "Shows the overdispersion, and says that it exaggerates the Poisson evidence": 1,
        "Uses a test that allows for it (the sandwich, or the negative binomial)": 1,
        "Calls the evidence moderate, and gives advice in numbers of breaks": 1,
    },
)
### END KEY
