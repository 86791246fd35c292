# %% [markdown]
# # Homework 10. Animals or herds?
#
# *Bootstrap a study of a contagious disease in two ways, and decide which to believe.*
#
# This set follows [lesson 10](../10_bootstrap.ipynb), and takes about 90 minutes.
#
# Contagious bovine pleuropneumonia is a lung disease of cattle. Lesnoff and others (2004) followed 15 herds of cattle in Ethiopia, and counted the new cases in four periods of three months. There were many more in the first period than later. A veterinary officer asks you how large the fall was, and how sure she can be of it.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

from course_lib import bootstrap_band, delta_band, load, ungroup
from course_lib.figures import use_style

use_style()

### BEGIN KEY
from course_lib.homework import key

### END KEY

# %% [markdown]
# In each `herd` and `period`, `incidence` counts the new cases among `size` animals. `first` is 1 in the first period and 0 later. The table `animals` has a row for each animal in each period, with `case` equal to 1 for a new case.

# %%
cbpp = load("cbpp")
cbpp["first"] = (cbpp["period"] == 1).astype(int)
animals = ungroup(cbpp, "case", r="incidence", n="size")
animals.groupby("period").agg(
    herds=("herd", "nunique"), animals=("case", "size"), cases=("case", "sum")
)

# %% [markdown]
# ## Without simulation
#
# ### Question `left_out`: Missing a herd
#
# A resample draws 15 herds from the 15, with replacement. What is the exact probability that herd 1 is not among them?

# %%
### BEGIN SOLUTION
left_out = (1 - 1 / 15) ** 15
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "left_out",
    left_out,
    points=1,
    hint="What must happen each time that a herd is picked? The picks are independent.",
    mistakes={
        "That is the chance of missing it at one pick.": 1 - 1 / 15,
        "That is the limit for very many herds. Be exact.": np.exp(-1),
        "That is the chance that it appears.": 1 - left_out,
    },
)
### END KEY

# %% [markdown]
# ### Question `ideal_se`: Infinitely many draws
#
# In its first period, herd 4 had 2 cases among 10 animals. Suppose that you resample those ten animals, and take the proportion of cases each time. What value does the bootstrap standard error approach as the number of draws grows? No simulation is needed.

# %%
### BEGIN SOLUTION
share = 2 / 10
ideal_se = np.sqrt(share * (1 - share) / 10)
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "ideal_se",
    ideal_se,
    points=1,
    hint="What is the distribution of the number of cases in one resample?",
    mistakes={
        "That is for the number of cases, not their proportion.": 10 * ideal_se,
        "That is the standard deviation for a single animal.": np.sqrt(
            share * (1 - share)
        ),
        "The sample is the whole population here, so no degree of freedom is lost.": (
            np.sqrt(share * (1 - share) / 9)
        ),
        "That is a variance.": ideal_se**2,
    },
)
### END KEY

# %% [markdown]
# ## Resampling animals
#
# ### Question `summarise`: From draws to an interval
#
# Write a function that takes an array of $B$ bootstrap estimates and a level such as 0.95. It returns three numbers: the bootstrap standard error, and the lower and upper limits of the percentile interval. Use the divisor $B - 1$ in the standard deviation, and `np.quantile` with its default method.

# %%
def summarise(estimates, level):
    """The bootstrap standard error, and the two percentile limits."""
    ### BEGIN SOLUTION
    lower, upper = np.quantile(estimates, [(1 - level) / 2, (1 + level) / 2])
    return np.array([np.std(estimates, ddof=1), lower, upper])
    ### END SOLUTION


# %%
### BEGIN KEY
def with_se(se):
    return lambda x, level: [se(x), *summarise(x, level)[1:]]


def symmetric(x, level):
    se = np.std(x, ddof=1)
    return [se, np.mean(x) - 1.96 * se, np.mean(x) + 1.96 * se]


skewed = np.exp(2 * np.sin(np.arange(40)))
key.question(
    "summarise",
    summarise,
    points=2,
    hint="The interval leaves out the same share of the estimates at each end.",
    shown=[(skewed[:21], 0.95), (1 / skewed, 0.8)],
    unseen=[(-skewed[:9], 0.5), (np.tan(np.arange(1, 200)), 0.99)],
    mistakes={
        "More draws should not move a standard error towards zero.": with_se(
            lambda x: np.std(x, ddof=1) / np.sqrt(len(x))
        ),
        "Check the divisor that `np.std` uses by default.": with_se(np.std),
        "The share that is left out must be split between two tails.": (
            lambda x, level: summarise(x, 2 * level - 1)
        ),
        "A percentile interval need not be symmetric.": symmetric,
    },
)
### END KEY

# %% [markdown]
# ### Question `from_model`: What the model says
#
# Fit the logistic regression `case ~ first` to `animals`. Give the coefficient of `first` and its standard error, in that order.
#
# With one binary covariate, that coefficient is just the observed log odds ratio of the first period against the later ones. Confirm this from the counts. So you can find it in a resample without fitting a model, which will make your loops fast. That matters, because grading allows 30 seconds for a cell.

# %%
### BEGIN SOLUTION
def log_odds_ratio(case, first):
    early, later = case[first == 1].mean(), case[first == 0].mean()
    return special.logit(early) - special.logit(later)


case, first, herd = animals[["case", "first", "herd"]].to_numpy().T
fit = smf.logit("case ~ first", animals).fit(disp=False)
from_model = np.array([fit.params["first"], fit.bse["first"]])
print(from_model.round(3), np.isclose(log_odds_ratio(case, first), from_model[0]))
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "from_model",
    from_model,
    points=1,
    hint="A fit keeps its coefficients in `params`, and their SEs in `bse`.",
    mistakes={
        "Those belong to the intercept.": [fit.params.iloc[0], fit.bse.iloc[0]],
        "The coefficient is wanted on the scale of the log-odds.": [
            np.exp(from_model[0]),
            from_model[1],
        ],
        "The second number is a variance.": from_model ** [1, 2],
    },
)
### END KEY

# %% [markdown]
# So that everyone gets the same answers, here are the random draws. Each row of `row_draws` is one resample of the animals, as positions in `animals` counted from 0. Each row of `herd_draws` is one resample of the herds, as their labels from 1 to 15.

# %%
rng = np.random.default_rng(10)
row_draws = rng.integers(len(animals), size=(1000, len(animals)))
herd_draws = rng.integers(1, 16, size=(1000, 15))
print(herd_draws[:2])

# %% [markdown]
# ### Question `by_animal`: One animal at a time
#
# Find the log odds ratio in each of the 1,000 resamples of `row_draws`. Give its bootstrap standard error, and the lower and upper limits of its 95% percentile interval, as `summarise` does.

# %%
### BEGIN SOLUTION
animal_estimates = np.array([log_odds_ratio(case[i], first[i]) for i in row_draws])
by_animal = summarise(animal_estimates, 0.95)
print(by_animal.round(3))
### END SOLUTION

# %%
### BEGIN KEY
def around_estimate(estimates):
    se = np.std(estimates, ddof=1)
    return [se, from_model[0] - 1.96 * se, from_model[0] + 1.96 * se]


key.question(
    "by_animal",
    by_animal,
    points=2,
    atol=0.005,
    hint="`animals.iloc[row_draws[0]]` is the first resample.",
    mistakes={
        "Draw whole rows, so that each outcome keeps its own period.": summarise(
            [log_odds_ratio(case[i], first) for i in row_draws], 0.95
        ),
        "A row that is drawn twice must count twice.": summarise(
            [log_odds_ratio(case[i], first[i]) for i in map(np.unique, row_draws)], 0.95
        ),
        "These come from the model, not from resamples.": (
            [from_model[1], *fit.conf_int().loc["first"]]
        ),
        "These describe the odds ratio, not its logarithm.": (
            summarise(np.exp(animal_estimates), 0.95)
        ),
        "Which period is in the numerator of the ratio?": summarise(
            -animal_estimates, 0.95
        ),
        "Those limits are the estimate ± 1.96 standard errors, not percentiles.": (
            around_estimate(animal_estimates)
        ),
    },
)
### END KEY

# %% [markdown]
# ## Resampling herds
#
# ### Question `cluster_mean`: One resample of clusters
#
# The arrays `values` and `labels` give each row's value and its cluster. `picks` lists the labels of the clusters that one resample drew. Write a function that returns the mean of the values over all the rows of that resample. The labels may be numbers or words, and a cluster's rows need not be next to each other.

# %%
def cluster_mean(values, labels, picks):
    """The mean of the rows in a resample of whole clusters."""
    ### BEGIN SOLUTION
    return np.concatenate([values[labels == pick] for pick in picks]).mean()
    ### END SOLUTION


# %%
### BEGIN KEY
squares = np.arange(1.0, 9) ** 2
farms = np.array(["hill", "lake", "hill", "ford", "lake", "hill", "moor", "hill"])
key.question(
    "cluster_mean",
    cluster_mean,
    points=2,
    hint="Build the resample cluster by cluster, and average once at the end.",
    shown=[
        (squares, np.array([1, 1, 1, 1, 2, 3, 3, 3]), np.array([3, 2, 3])),
        (squares[::-1], farms, np.array(["lake", "ford", "hill", "lake"])),
    ],
    unseen=[
        (squares, farms, np.array(["moor", "hill", "moor", "lake"])),
        (np.sqrt(squares), np.array([40, 7, 7, 0, 40, 7, 7, 0]), np.array([7, 7, 0])),
    ],
    mistakes={
        "A cluster that is drawn twice must count twice.": (
            lambda values, labels, picks: values[np.isin(labels, picks)].mean()
        ),
        "A large cluster gives more rows than a small one.": (
            lambda values, labels, picks: np.mean(
                [values[labels == pick].mean() for pick in picks]
            )
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `by_herd`: One herd at a time
#
# Now find the log odds ratio in each of the 1,000 resamples of `herd_draws`. When a herd is drawn, take all its animals from all its periods. Give the same three numbers as before.

# %%
### BEGIN SOLUTION
rows_of = {label: np.flatnonzero(herd == label) for label in np.unique(herd)}


def resample_herds(draws):
    resamples = (np.concatenate([rows_of[label] for label in picks]) for picks in draws)
    return np.array([log_odds_ratio(case[i], first[i]) for i in resamples])


herd_estimates = resample_herds(herd_draws)
by_herd = summarise(herd_estimates, 0.95)
print(by_herd.round(3))
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "by_herd",
    by_herd,
    points=3,
    atol=0.005,
    hint="Each resample needs two risks: one for the first period, one for the rest.",
    mistakes={
        "A herd that is drawn twice must count twice. `isin` counts it once.": (
            summarise(resample_herds(map(np.unique, herd_draws)), 0.95)
        ),
        "You were asked for the logarithm of the odds ratio.": (
            summarise(np.exp(herd_estimates), 0.95)
        ),
        "The first period should be in the numerator.": summarise(
            -herd_estimates, 0.95
        ),
        "That interval leaves out too much in each tail.": (
            summarise(herd_estimates, 0.9)
        ),
        "Those limits are the estimate ± 1.96 standard errors, not percentiles.": (
            around_estimate(herd_estimates)
        ),
        "That is the basic bootstrap interval, not the percentile interval.": (
            [by_herd[0], *(2 * from_model[0] - by_herd[:0:-1])]
        ),
        "These come from resampling animals.": by_animal,
    },
)
### END KEY

# %% [markdown]
# ### Question `verdict`: Three standard errors
#
# Draw the two sets of bootstrap estimates on one axis, and mark the estimate from the data. You now have three standard errors. Explain why two of them agree, and why that agreement is no reason to trust them. Then give the officer a 95% interval for the odds ratio, by the method that the lesson recommends for 15 clusters. She offers to run 100,000 draws to make the bootstrap's interval narrower. What do you say?

# %% alt="Two overlaid histograms of the log odds ratio, both centred near the estimate. The one from resampled herds is lower and wider than the one from resampled animals." caption="The log odds ratio in 1,000 resamples of animals and of herds."
### BEGIN SOLUTION
bins = np.histogram_bin_edges([animal_estimates, herd_estimates], 35)
fig, ax = plt.subplots()
ax.hist(animal_estimates, bins, alpha=0.4, label="animals")
ax.hist(herd_estimates, bins, histtype="step", lw=2, label="herds")
ax.axvline(from_model[0], color="black", ls="--", label="estimate")
ax.set(xlabel="Log odds ratio, first period against later", ylabel="Resamples")
ax.legend()
plt.show()
### END SOLUTION

# %%
### BEGIN SOLUTION
def jackknife_limits(statistic, labels):
    """A 95% interval for a statistic of the rows that are in these herds."""
    keep, C = np.isin(herd, labels), len(labels)
    estimates = [statistic(keep & (herd != label)) for label in labels]
    se = np.sqrt((C - 1) * np.var(estimates))
    return np.array(stats.t.interval(0.95, C - 1, statistic(keep), se))


def fall(rows):
    return log_odds_ratio(case[rows], first[rows])


to_report = np.exp(jackknife_limits(fall, np.unique(herd)))
print(to_report.round(2))
### END SOLUTION

# %% [markdown]
# ### BEGIN SOLUTION
# The model gives 0.22<!--= from_model[1] --> and resampling animals gives 0.22<!--= by_animal[0] -->. They agree because they make the same assumption, that the rows are independent. But the study sampled herds, and the disease is contagious, so that cases come in outbreaks: first-period risks range from 0% to 58%<!--= cbpp.query("first == 1").eval("incidence / size").agg(["min", "max"]) -->. Resampling herds includes that variation, and gives 0.39<!--= by_herd[0] -->. But with only 15 clusters its percentile interval, 1.9 to 8.3<!--= np.exp(by_herd[1:]) -->, is too narrow. So I would report an odds ratio of 3.9<!--= np.exp(from_model[0]) -->, with the jackknife's t interval of 1.6 to 9.3<!--= to_report -->. More draws would make the bootstrap's limits more stable, but would not bring them closer together. For that she needs more herds.
# ### END SOLUTION

# %%
### BEGIN KEY
key.written(
    "verdict",
    rubric={
        "A labelled figure that compares the two spreads": 1,
        "Says that both assume independent rows, and that a herd's rows are dependent": 1,
        "Reports the jackknife t interval over herds, turned into odds ratios": 1,
        "Distinguishes Monte Carlo error from sampling error": 1,
    },
)
### END KEY

# %% [markdown]
# ## A risk for each period
#
# ### Question `no_estimate`: When a period has no cases
#
# In a formula, `C(period)` treats the numbers 1 to 4 as the levels of a factor. So the model `case ~ C(period)` gives each period its own log-odds. If a resample has no case in period 4, that log-odds has no finite estimate. Look at which herds had cases in period 4. Then find the exact probability that a resample of 15 herds has no case in that period.

# %%
### BEGIN SOLUTION
last = cbpp[cbpp["period"] == 4]
with_cases = (last["incidence"] > 0).sum()
no_estimate = (1 - with_cases / 15) ** 15
print(f"{with_cases} herds had cases; probability {no_estimate:.5f}")
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "no_estimate",
    no_estimate,
    points=2,
    hint="Which herds must never be picked?",
    mistakes={
        "The resample draws from all the herds, even those not seen in period 4.": (
            (1 - with_cases / len(last)) ** len(last)
        ),
        "Missing one herd makes the others more likely to be drawn.": (
            left_out**with_cases
        ),
        "Count the herds that had cases, not the cases.": (
            (1 - last["incidence"].sum() / 15) ** 15
        ),
        "That is for a resample of animals.": (
            (1 - last["incidence"].sum() / len(animals)) ** len(animals)
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `upper_limits`: How high might the risk be?
#
# This time `bootstrap_band` can do the work. Fit the logistic regression `case ~ C(period)` to `animals`. Make one call of `bootstrap_band`, with `draws=500` and `rng=7`, that resamples herds and gives 95% intervals for the probability of a case in periods 1 to 4. Compare the count in its message with your last answer. Then find the jackknife's 95% interval for period 4, on the logit scale, leaving out each of the 15 herds in turn. Give five probabilities: the bootstrap's four upper limits in order of period, and then the jackknife's upper limit, which is the one to report for period 4.

# %%
### BEGIN SOLUTION
by_period = smf.glm("case ~ C(period)", animals, family=sm.families.Binomial()).fit()
periods = pd.DataFrame({"period": [1, 2, 3, 4]}, index=[1, 2, 3, 4])
band = bootstrap_band(by_period, periods, draws=500, clusters="herd", rng=7)


def last_log_odds(rows):
    return special.logit(case[rows & (animals["period"] == 4)].mean())


last_limits = jackknife_limits(last_log_odds, np.unique(herd))
upper_limits = np.append(band.table["upper"], special.expit(last_limits[1]))
print(upper_limits.round(3))
band.table.round(3)
### END SOLUTION

# %%
### BEGIN KEY
unclustered = bootstrap_band(by_period, periods, draws=500, rng=7, quiet=True)
last_se = np.ptp(last_limits) / 2 / stats.t.ppf(0.975, 14)


def with_jackknife(limits):
    return np.append(limits, upper_limits[4])


def with_margin(margin):
    return np.append(upper_limits[:4], special.expit(last_limits.mean() + margin))


key.question(
    "upper_limits",
    upper_limits,
    points=1,
    hint="Lesson 10 does both for speakers. `rng` takes the seed itself.",
    mistakes={
        "The first four come from resampling animals.": with_jackknife(
            unclustered.table["upper"]
        ),
        "The first four are for the probability of staying well.": with_jackknife(
            1 - band.table["lower"]
        ),
        "The first four are the other ends of the intervals.": with_jackknife(
            band.table["lower"]
        ),
        "The first four are the delta method's, for independent animals.": (
            with_jackknife(delta_band(by_period, periods)["upper"])
        ),
        "The jackknife needs the t distribution.": with_margin(1.96 * last_se),
        "The refits share most of their data, so their spread must be enlarged.": (
            with_margin(stats.t.ppf(0.975, 14) * last_se / np.sqrt(14))
        ),
    },
)
### END KEY

# %% [markdown]
# ## On your own
#
# ### Question `sceptic`: Is the fall real?
#
# A colleague doubts the result, for two reasons. First, not every herd was seen in all four periods, so the early and the later figures describe different herds. Second, one or two outbreaks could explain the whole fall.
#
# Investigate both, with intervals that allow for the herds. Write a paragraph for the officer. Say how you made the intervals, whether the fall remains, and what no resampling of these data can tell her.

# %%
### BEGIN SOLUTION
def check_on(labels):
    estimate = fall(np.isin(herd, labels))
    return [len(labels), *np.exp([estimate, *jackknife_limits(fall, labels)])]


visits = cbpp.groupby("herd").size()
without = pd.Series(
    {h: np.exp(log_odds_ratio(case[herd != h], first[herd != h])) for h in visits.index}
)
checks = pd.DataFrame(
    [
        check_on(visits.index[visits == 4]),
        check_on(visits.index.difference(without.nsmallest(2).index)),
    ],
    index=["complete herds", "without the two most influential"],
    columns=["herds", "odds ratio", "lower", "upper"],
)
print("Most influential:", *without.nsmallest(2).index)
print(f"Leaving out one herd: {without.min():.2f} to {without.max():.2f}")
checks.round(2)
### END SOLUTION

# %% [markdown]
# ### BEGIN SOLUTION
# There are few herds, so each interval is from the jackknife over herds, with t. Among the 13<!--= checks["herds"].iloc[0] --> herds that were seen in all four periods, the odds ratio is 3.6, with an interval from 1.3 to 9.8<!--= checks.iloc[0, 1:4] -->, so the missing visits do not explain the fall. Leaving out one herd at a time moves the estimate between 3.3 and 5.1<!--= without.min(), without.max() -->. Without herds 14 and 8<!--= without.nsmallest(2).index -->, which raise it most, it is 2.8, from 1.1 to 6.9<!--= checks.iloc[1, 1:4] -->. That is a strict check and not a better estimate, since I chose those herds by their results. So two outbreaks do not explain the fall, though its size is uncertain. No resampling can say why it happened, or whether it would happen in another year, or in herds unlike these. It also cannot make the animals comparable: the size of herd 14 fell from 19 to 2<!--= cbpp.query("herd == 14")["size"].iloc[:2] --> after its outbreak, and those that remained may have been the strongest.
# ### END SOLUTION

# %%
### BEGIN KEY
key.written(
    "sceptic",
    rubric={
        "Compares the same herds (complete herds, or within herds), as clusters": 2,
        "Measures how much of the fall comes from one or two herds or outbreaks": 1,
        "Uses intervals that suit few clusters, and draws a conclusion that fits": 1,
        "Names something that resampling cannot correct": 1,
    },
)
### END KEY
