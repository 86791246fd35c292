# %% [markdown]
# # Homework 29. Planning a second trial
#
# *A small trial found a large effect. Plan a trial that can confirm it.*
#
# This set follows [lesson 29](../29_planning.ipynb), and takes about 90 minutes. It needs none of the optional sections.
#
# At two centres, 111<!--= len(patients) --> patients with a respiratory illness were assigned at random to an active treatment or a placebo (Davis, 1991). Their breathing was graded as poor or good at the start, and then every month. Imagine that you must plan a second trial, with two arms of equal size. Its outcome will be poor breathing at month 4.
#
# Every test is two-sided, and at the 5% level unless the question gives another. Give risks and powers as proportions.

# %%
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

from course_lib import load

### BEGIN KEY
from course_lib.homework import key

### END KEY

# %% [markdown]
# `patients` has one row for each patient in the first trial. `poor` is 1 for poor breathing at month 4, and `poor_at_start` is the same for month 0.

# %%
visits = load("respiratory").set_index("subject")
visits["poor"] = (visits["status"] == "poor").astype(int)
patients = visits.query("month == 4")[["centre", "treatment", "poor"]]
patients["poor_at_start"] = visits.query("month == 0")["poor"]
pd.crosstab(patients["treatment"], patients["poor"])


# %% [markdown]
# ## By formula
#
# ### Question `first_trial`: What do we know so far?
#
# Estimate the fall in risk: the share with poor breathing in the placebo arm, minus the share in the treated arm. Give this estimate, and then its margin of error (half the width of its 95% Wald interval, using 1.96). Do not adjust for anything.

# %%
### BEGIN SOLUTION
def fall_and_margin(rows):
    arms = rows.groupby("treatment")["poor"]
    shares, sizes = arms.mean(), arms.size()
    se = np.sqrt((shares * (1 - shares) / sizes).sum())
    return np.array([shares["placebo"] - shares["treatment"], 1.96 * se])


first_trial = fall_and_margin(patients)
print(first_trial.round(3))
### END SOLUTION

# %%
### BEGIN KEY
seen = patients.groupby("treatment")["poor"].mean()
counted = patients.groupby("treatment").size()
pooled = patients["poor"].var(ddof=0) * (1 / counted).sum()
key.question(
    "first_trial",
    first_trial,
    points=1,
    hint="Each share has its own variance, and the two arms differ in size.",
    mistakes={
        "That is the standard error. A margin is a multiple of it.": (
            first_trial / [1, 1.96]
        ),
        "That is the whole width of the interval.": first_trial * [1, 2],
        "That margin is too wide. Give each arm its own risk, and use 1.96.": (
            [first_trial[0], 1.96 * np.sqrt(pooled)]
        ),
        "Subtract the treated arm's share from the placebo arm's.": (
            first_trial * [-1, 1]
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `arm_size`: A sample size for any plan
#
# Write a function that returns the number of patients that each arm needs. Do not round it yet. The two risks are `p1` and `p2`, and either may be the larger. `level` is the significance level of the two-sided test, such as 0.01<!-- given -->. Use the lesson's formula, with exact normal quantiles.

# %%
def arm_size(p1, p2, power, level):
    """The patients that each arm needs, for Pearson's test of two risks."""
    ### BEGIN SOLUTION
    mean = (p1 + p2) / 2
    s0 = np.sqrt(2 * mean * (1 - mean))
    s1 = np.sqrt(p1 * (1 - p1) + p2 * (1 - p2))
    top = stats.norm.ppf(1 - level / 2) * s0 + stats.norm.ppf(power) * s1
    return (top / (p1 - p2)) ** 2
    ### END SOLUTION


# %%
### BEGIN KEY
def both_spreads(p1, p2):
    mean = (p1 + p2) / 2
    return np.sqrt([2 * mean * (1 - mean), p1 * (1 - p1) + p2 * (1 - p2)])


def one_spread(p1, p2, power, level, which):
    quantiles = stats.norm.ppf([1 - level / 2, power])
    return (quantiles.sum() * both_spreads(p1, p2)[which] / (p1 - p2)) ** 2


key.question(
    "arm_size",
    arm_size,
    points=3,
    rtol=0.001,
    hint="You need two normal quantiles: one from the level, and one from the power.",
    shown=[(0.4, 0.1, 0.9, 0.01), (0.12, 0.2, 0.8, 0.05), (0.7, 0.45, 0.95, 0.1)],
    unseen=[(0.05, 0.15, 0.85, 0.02), (0.9, 0.6, 0.7, 0.05), (0.5, 0.35, 0.9, 0.001)],
    mistakes={
        "That is for a one-sided test. Put half of the level in each tail.": (
            lambda p1, p2, power, level: arm_size(p1, p2, power, 2 * level)
        ),
        "That always tests at the 5% level. Use the argument `level`.": (
            lambda p1, p2, power, level: arm_size(p1, p2, power, 0.05)
        ),
        "One quantile is negative. Take them at the power, and at 1 - level / 2.": (
            lambda p1, p2, power, level: arm_size(p1, p2, 1 - power, level)
        ),
        "That is the total for both arms.": lambda *plan: 2 * arm_size(*plan),
        "Return the formula's value, before it is rounded up.": (
            lambda *plan: np.ceil(arm_size(*plan))
        ),
        "The threshold uses the spread with no effect, from the mean of the risks.": (
            lambda *plan: one_spread(*plan, which=1)
        ),
        "The power's quantile multiplies the spread when the two risks differ.": (
            lambda *plan: one_spread(*plan, which=0)
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `recruit`: How many to recruit?
#
# The doctors expect a risk of 0.55<!-- given --> with the placebo. They say that a fall to 0.40<!-- given --> is the smallest that would matter. They want a power of 90%<!-- given -->, and they expect to lose contact with 15%<!-- given --> of the patients.
#
# How many patients must they recruit *in total*? Use the lesson's formula. Round each arm up to a whole number, both before and after you allow for the losses.

# %%
### BEGIN SOLUTION
complete = int(np.ceil(arm_size(0.55, 0.40, 0.9, 0.05)))
recruit = 2 * int(np.ceil(complete / 0.85))
print(f"{complete} outcomes in each arm, so recruit {recruit} in total")
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "recruit",
    recruit,
    points=2,
    hint="After the losses, each arm must still have the size that the formula gives.",
    mistakes={
        "That is for one arm.": recruit // 2,
        "That does not allow for the patients who will be lost.": 2 * complete,
        "Some of the extra patients will be lost too. Divide by the share kept.": (
            2 * int(np.ceil(complete * 1.15))
        ),
        "That is for a power of 80%.": (
            2 * int(np.ceil(np.ceil(arm_size(0.55, 0.40, 0.8, 0.05)) / 0.85))
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `precise`: Planning for precision
#
# A health authority wants the fall in risk with a margin of error of 6 percentage points, at 95% confidence. With risks of 0.55<!-- given --> and 0.40<!-- given -->, and no losses, how many patients does *each arm* need? Round up.

# %%
### BEGIN SOLUTION
variance = 0.55 * 0.45 + 0.40 * 0.60
precise = int(np.ceil(1.96**2 * variance / 0.06**2))
print(precise)
### END SOLUTION

# %%
### BEGIN KEY
def for_margin(h, variance=variance, z=1.96):
    return int(np.ceil(z**2 * variance / h**2))


key.question(
    "precise",
    precise,
    points=2,
    hint="Write the margin in terms of n, and solve for n. No power is involved.",
    mistakes={
        "That makes the whole interval 6 points wide.": for_margin(0.03),
        "That makes the margin 12 points.": for_margin(0.12),
        "That is slightly too few. Round up, and not down.": precise - 1,
        "That makes the standard error 6 points.": for_margin(0.06, z=1),
        "That is the total for both arms.": 2 * precise,
        "That is for one share. A difference has the variance of both arms.": (
            for_margin(0.06, 0.55 * 0.45)
        ),
        "An interval does not assume equal risks. Give each arm its own.": (
            for_margin(0.06, both_spreads(0.55, 0.40)[0] ** 2)
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `hopeful`: A cheaper plan
#
# A colleague wants a smaller trial. She takes the two shares from the first trial as the true risks, without rounding them. She finds the size of each arm for a power of 80%<!-- given -->, with no losses.
#
# Suppose that the true risks are 0.55<!-- given --> and 0.40<!-- given -->. What is the power of her trial? Use the lesson's formula, and not a simulation.

# %%
### BEGIN SOLUTION
def power_of(n, p1, p2, z=1.96):
    mean = (p1 + p2) / 2
    s0, s1 = np.sqrt([2 * mean * (1 - mean), p1 * (1 - p1) + p2 * (1 - p2)])
    return stats.norm.cdf((abs(p1 - p2) * np.sqrt(n) - z * s0) / s1)


her_risks = patients.groupby("treatment")["poor"].mean()
her_size = int(np.ceil(arm_size(*her_risks, 0.8, 0.05)))
hopeful = power_of(her_size, 0.55, 0.40)
print(f"{her_size} in each arm: power {hopeful:.3f}")
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "hopeful",
    hopeful,
    points=2,
    atol=0.005,
    hint="Her risks decide the size. The true risks then decide the power.",
    mistakes={
        "That is the power that she expects. Use the true risks.": (
            power_of(her_size, *seen)
        ),
        "The formula's n is the size of one arm.": power_of(2 * her_size, 0.55, 0.40),
        "That is for a one-sided test.": (
            power_of(her_size, 0.55, 0.40, stats.norm.ppf(0.95))
        ),
        "She plans for a power of 80%, and not 90%.": (
            power_of(arm_size(*seen, 0.9, 0.05), 0.55, 0.40)
        ),
    },
)
### END KEY

# %% [markdown]
# ## By simulation
#
# Choose your own seeds. The checks allow for Monte Carlo error.
#
# ### Question `exaggeration`: Could the first trial exaggerate?
#
# Simulate at least 20,000 trials with 55 patients in each arm, and with true risks of 0.55<!-- given --> and 0.40<!-- given -->. Use Pearson's test, without Yates's correction. Keep the trials that show a significant *fall* in risk. What is their exaggeration ratio?

# %%
### BEGIN SOLUTION
rng = np.random.default_rng(29)
placebo, treated = rng.binomial(55, [[0.55], [0.40]], (2, 200_000)) / 55
falls, means = placebo - treated, (placebo + treated) / 2
null_se = np.sqrt(2 * means * (1 - means) / 55)
significant = falls > 1.96 * null_se
exaggeration = falls[significant].mean() / 0.15
print(f"power {significant.mean():.2f}, exaggeration ratio {exaggeration:.2f}")
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "exaggeration",
    exaggeration,
    points=3,
    atol=0.02,
    hint="Save each trial's estimated fall, and whether it was significant.",
    mistakes={
        "That averages all the trials. Keep only the significant ones.": (
            falls.mean() / 0.15
        ),
        "That is the mean significant fall. Compare it with the true fall.": (
            falls[significant].mean()
        ),
        "That uses Yates's correction or Fisher's test, which need a larger fall.": (
            falls[falls - 1 / 55 > 1.96 * null_se].mean() / 0.15
        ),
        "That is for a one-sided test.": (
            falls[falls > stats.norm.ppf(0.95) * null_se].mean() / 0.15
        ),
    },
)
### END KEY

# %% [markdown]
# ## Using a covariate
#
# In the first trial, breathing at the start was a good predictor of the outcome. These are the shares with poor breathing at month 4.

# %%
patients.pivot_table("poor", index="treatment", columns="poor_at_start").round(2)

# %% [markdown]
# ### Question `adjusted_power`: Using the state at the start
#
# For the plan, suppose that each patient has a chance of 0.6<!-- given --> of poor breathing at the start, and that the true risks are these:
#
# | Arm | Good at the start | Poor at the start |
# |---|---|---|
# | Placebo | 0.19<!-- given --> | 0.79<!-- given --> |
# | Treated | 0.10<!-- given --> | 0.60<!-- given --> |
#
# The overall risks are still 0.55<!-- given --> and 0.40<!-- given -->.<!--= np.allclose(risks @ [0.4, 0.6], [0.55, 0.40]) --> The analysis is a logistic regression on the treatment and the state at the start, with no interaction. It uses the treatment's Wald test. Find its power with 100 patients in each arm, by a simulation of at least 2,000 runs.

# %%
### BEGIN SOLUTION
risks = np.array([[0.19, 0.79], [0.10, 0.60]])


def one_run(n, rng):
    arm = np.repeat([0, 1], n)
    start = rng.binomial(1, 0.6, 2 * n)
    y = rng.binomial(1, risks[arm, start])
    X = np.column_stack([np.ones(2 * n), arm, start])
    return sm.Logit(y, X).fit(disp=False).pvalues


rng = np.random.default_rng(290)
p_values = np.array([one_run(100, rng) for _ in range(2000)])
adjusted_power = np.mean(p_values[:, 1] < 0.05)
print(f"adjusted {adjusted_power:.2f}, unadjusted {power_of(100, 0.55, 0.40):.2f}")
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "adjusted_power",
    adjusted_power,
    points=3,
    atol=0.04,
    hint="In each run, draw the states at the start for all 200 patients, with this "
    "question's chance. Draw the outcomes, fit both terms, and test the treatment.",
    mistakes={
        "That gains nothing from the state at the start. Check its chance and its term.": (
            power_of(100, 0.55, 0.40)
        ),
        "That is for a one-sided test, or for the 10% level.": (
            np.mean(p_values[:, 1] < 0.1)
        ),
        "That tests another coefficient, and not the treatment's.": (
            np.mean(p_values[:, 2] < 0.05)
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `more_runs`: How exact is a simulation?
#
# For another design, a colleague does 200 runs, and 166 of them are significant. He wants a power of 80%<!-- given -->. Give the Monte Carlo standard error of his estimated power. Then give the total number of runs that would bring this error down to 0.005<!-- given -->, if the share of significant runs stayed the same.

# %%
### BEGIN SOLUTION
share = 166 / 200
more_runs = [np.sqrt(share * (1 - share) / 200), share * (1 - share) / 0.005**2]
print(f"power {share} with standard error {more_runs[0]:.4f}; {more_runs[1]:.0f} runs")
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "more_runs",
    more_runs,
    points=2,
    hint="The number of significant runs is a binomial count.",
    mistakes={
        "Use the share that he found, and not the power that he wants.": (
            [np.sqrt(0.8 * 0.2 / 200), 0.8 * 0.2 / 0.005**2]
        ),
        "Count the runs that he has already done, too.": (
            [more_runs[0], more_runs[1] - 200]
        ),
        "The error falls only with the square root of the number of runs.": (
            [more_runs[0], 200 * more_runs[0] / 0.005]
        ),
        "Those runs are for a margin of that size, and not a standard error.": (
            [more_runs[0], 1.96**2 * more_runs[1]]
        ),
    },
)
### END KEY

# %% [markdown]
# ## In words
#
# ### Question `reviewer`: One centre alone
#
# At centre 1 of the first trial, the fall in risk was not significant. One reviewer writes: "So the treatment does not work at that centre." Another writes: "Compute the power from the effect that you saw there. If it is high, I shall accept that the treatment does not work there."
#
# Find the fall at centre 1, with its 95% interval. Then reply to each reviewer in two or three sentences.

# %%
### BEGIN SOLUTION
at_one, margin = fall_and_margin(patients.query("centre == 1"))
print(f"{at_one:.2f} ({at_one - margin:.2f} to {at_one + margin:.2f})")
### END SOLUTION

# %% [markdown]
# ### BEGIN SOLUTION
# To the first reviewer: the estimated fall is 13<!--= 100 * at_one --> points, with an interval from a rise of 12<!--= 100 * (margin - at_one) --> points to a fall of 39<!--= 100 * (at_one + margin) -->. This includes no effect, but it also includes the fall of 15 points that would matter, and much larger ones. The centre's data cannot tell us whether the treatment works there.
#
# To the second reviewer: that is the observed power, which depends only on the p-value. It is below about one half for every result that is not significant, so it could never be high. The interval already shows which effects the data exclude.
# ### END SOLUTION

# %%
### BEGIN KEY
key.written(
    "reviewer",
    rubric={
        "Gives the fall at centre 1 with a correct interval": 1,
        "The interval holds both zero and effects that matter, so we cannot tell": 1,
        "Observed power repeats the p-value, and is low for any such result": 1,
    },
)
### END KEY

# %% [markdown]
# ### Question `proposal`: Write the plan
#
# Write the paragraph on sample size for the doctors' proposal, using the plan of the question `recruit`. A reader must be able to repeat your calculation from it. Explain why you did not take the effect from the first trial. Say whether you will adjust for the state at the start, and why.
#
# ### BEGIN SOLUTION
# The outcome is poor breathing at month 4. We expect a risk of 0.55<!-- given --> with the placebo, close to that in the first trial, and the smallest fall that would matter is to 0.40<!-- given -->. With equal arms, a two-sided Pearson's test at the 5% level needs 231<!--= complete --> patients in each arm for a power of 90%<!-- given -->. We expect to lose 15%<!-- given -->, so we shall recruit 544<!--= recruit --> in total.
#
# The first trial found a fall of 19<!--= 100 * first_trial[0] --> points, but its margin of error was 18<!--= 100 * first_trial[1] -->. Also, we chose to repeat it *because* it was significant. If the true fall is 15 points, significant trials of that size exaggerate it 1.7<!--= exaggeration --> times on average. A trial planned from that estimate would then have a power of only 59%<!--= hopeful -->.
#
# We shall adjust for the state at the start by logistic regression, and we fix this choice now. In a simulation with 100 in each arm, adjusting raised the power from 57%<!--= power_of(100, 0.55, 0.40) --> to about seven in ten.<!--= abs(adjusted_power - 0.7) < 0.03 --> That gain assumes a stronger predictor than the first trial showed, so we have not used it to reduce the sample.
# ### END SOLUTION

# %%
### BEGIN KEY
key.written(
    "proposal",
    rubric={
        "States the outcome, both risks, the test, its level and the power": 1,
        "Gives the size of each arm, the allowance for losses, and the total": 1,
        "The first estimate is imprecise, or may be too large as it was significant": 1,
        "Decides now whether to adjust, and says that adjusting raises the power": 1,
    },
)
### END KEY
