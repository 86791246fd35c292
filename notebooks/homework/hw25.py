# %% [markdown]
# # Homework 25. Did a job programme help?
#
# *Weight two very different groups, find out where the weights fail, and change the question to one that the data can answer.*
#
# This set follows [lesson 25](../25_weighting.ipynb), and takes about 90 minutes.
#
# In the 1970s, the National Supported Work Demonstration gave temporary jobs to people in the United States who had economic and social problems. We have 185 men from this programme, whom we call the *trainees*. We compare them with 429 men who were selected from a national survey, and were not in the programme. LaLonde (1986) and Dehejia and Wahba (1999) used such data to test methods of adjustment. Did the programme raise a man's chance of having paid work in 1978?

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

from course_lib import load
from course_lib.figures import use_style

use_style()

### BEGIN KEY
from course_lib.homework import key

### END KEY

# %% [markdown]
# The exposure `treat` is 1 for the trainees. The outcome `worked` is 1 if a man earned anything in 1978. `TERMS` lists the covariates: age, years of education, race, whether he was married, whether he had no high-school degree, and his earnings in dollars in 1974 and in 1975. Assume that the programme affected none of them.

# %%
men = load("lalonde")
men["worked"] = (men.pop("re78") > 0).astype(int)
TERMS = "age + educ + race + married + nodegree + re74 + re75"
men.groupby("treat").mean(numeric_only=True).round(2)

# %% [markdown]
# ## Scores and weights
#
# ### Question `by_race`: Weights from a table
#
# Suppose first that `race` is the only confounder. Without a model, find the inverse-probability weight of a white trainee, and then that of a white man from the survey. Use the lesson's weights, which make each group represent all 614 men.

# %%
### BEGIN SOLUTION
counts = pd.crosstab(men["race"], men["treat"])[[1, 0]]
white = counts.loc["white"]
by_race = white.sum() / white
print(by_race.round(3).to_numpy())
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "by_race",
    by_race,
    points=1,
    hint="Among the white men, what share are in each group?",
    mistakes={
        "Those shares are of each group. Take shares of the white men.": (
            counts.sum() / white
        ),
        "Those shares are of all the men. Take shares of the white men.": (
            len(men) / white
        ),
        "A man from the survey needs the probability of not being a trainee.": (
            [by_race[1], by_race[1]]
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `low_scores`: Do the groups overlap?
#
# Estimate the propensity scores by a logistic regression with `TERMS`, and no other terms. Keep the fit and its scores, because later questions use them. How many trainees have a score below 0.1<!-- given -->, and how many men from the survey? Give the two counts in that order.

# %%
### BEGIN SOLUTION
def fit_exposure(terms):
    return smf.glm(f"treat ~ {terms}", men, family=sm.families.Binomial()).fit()


exposure = fit_exposure(TERMS)
treat, score = men["treat"], exposure.fittedvalues
low_scores = (score < 0.1).groupby(treat).sum()[[1, 0]]
print(low_scores.to_numpy())
### END SOLUTION

# %%
### BEGIN KEY
def count_low(values):
    return (values < 0.1).groupby(treat).sum()[[1, 0]]


outcome = smf.glm(f"worked ~ {TERMS}", men, family=sm.families.Binomial()).fit()
key.question(
    "low_scores",
    low_scores,
    points=2,
    hint="A score is a fitted probability from a model for the exposure.",
    mistakes={
        "Is `treat` your response, and is 1 the success?": count_low(
            outcome.fittedvalues
        ),
        "Those are log-odds. A score is a probability.": (
            count_low(np.log(score / (1 - score)))
        ),
        "That is a linear regression. Use the binomial family.": (
            count_low(smf.ols(f"treat ~ {TERMS}", men).fit().fittedvalues)
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `weighted_risks`: Weighted risks, for any study
#
# Write a function that takes three arrays: the outcomes `y`, the exposures `x` (both 0 or 1), and the propensity scores `e`. It should return two numbers: the estimated risk if everyone were exposed, and then the risk if nobody were. As in the lesson, each is a weighted mean within one group.

# %%
def weighted_risks(y, x, e):
    """The inverse-probability weighted risks of the exposed and the unexposed."""
    ### BEGIN SOLUTION
    exposed = np.average(y, weights=x / e)
    return exposed, np.average(y, weights=(1 - x) / (1 - e))
    ### END SOLUTION


# %%
### BEGIN KEY
def small_study(seed, size):
    rng = np.random.default_rng(seed)
    e = rng.uniform(0.1, 0.8, size).round(2)
    return rng.binomial(1, e), rng.binomial(1, e), e


def means_with(exposed, unexposed):
    return lambda y, x, e: (
        np.average(y, weights=x * exposed(e)),
        np.average(y, weights=(1 - x) * unexposed(e)),
    )


key.question(
    "weighted_risks",
    weighted_risks,
    points=3,
    hint="Find each person's weight, and then take a weighted mean in each group.",
    shown=[small_study(1, 12), small_study(2, 20)],
    unseen=[small_study(3, 50), small_study(4, 200)],
    mistakes={
        "The unexposed need the probability of not being exposed.": (
            means_with(lambda e: 1 / e, lambda e: 1 / e)
        ),
        "That multiplies by the probability. A weight is its inverse.": (
            means_with(lambda e: e, lambda e: 1 - e)
        ),
        "Those are plain means. Give each person a weight.": (
            means_with(lambda e: 1, lambda e: 1)
        ),
        "The exposed have their weights, but the unexposed have none.": (
            means_with(lambda e: 1 / e, lambda e: 1)
        ),
        "The unexposed have their weights, but the exposed have none.": (
            means_with(lambda e: 1, lambda e: 1 / (1 - e))
        ),
        "Those weights represent only the exposed, not everyone.": (
            means_with(lambda e: 1, lambda e: e / (1 - e))
        ),
        "Divide by the group's total weight, not by the number of people.": (
            lambda y, x, e: (np.mean(y * x / e), np.mean(y * (1 - x) / (1 - e)))
        ),
        "Divide by the group's total weight, not by the size of the group.": (
            lambda y, x, e: ((y / e)[x == 1].mean(), (y / (1 - e))[x == 0].mean())
        ),
    },
)
### END KEY

# %% [markdown]
# ## The effect for everyone
#
# ### Question `effective_sizes`: How much information is left?
#
# Make the inverse-probability weights from your scores. Give the effective sample size of the trainees, and then that of the men from the survey.

# %%
### BEGIN SOLUTION
def effective(weights):
    return weights.groupby(treat).agg(lambda v: v.sum() ** 2 / (v**2).sum())[[1, 0]]


weights = treat / score + (1 - treat) / (1 - score)
effective_sizes = effective(weights)
print(effective_sizes.round(1).to_numpy(), f"largest weight {weights.max():.1f}")
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "effective_sizes",
    effective_sizes,
    points=2,
    rtol=0.01,
    hint="Apply the lesson's formula to the weights of one group at a time.",
    mistakes={
        "Those are the total weights, which do not measure information.": (
            weights.groupby(treat).sum()[[1, 0]]
        ),
        "The men from the survey need the probability of not being a trainee.": (
            effective(1 / score)
        ),
        "Those come from the scores. Use the weights.": effective(score),
    },
)
### END KEY

# %% [markdown]
# ### Question `earnings_gap`: Did the weights work?
#
# Find the standardised mean difference of `re74`, trainees minus survey, before weighting and then after it. Use the lesson's formula for both.

# %%
### BEGIN SOLUTION
def gap(values, weights):
    means = (values * weights).groupby(treat).sum() / weights.groupby(treat).sum()
    return means[1] - means[0]


def smd(values, weights):
    return gap(values, weights) / np.sqrt(values.groupby(treat).var().mean())


equal = pd.Series(1.0, men.index)
earnings_gap = [smd(men["re74"], equal), smd(men["re74"], weights)]
print(np.round(earnings_gap, 3))
### END SOLUTION

# %%
### BEGIN KEY
def weighted_spread(v):
    groups = [treat == 0, treat == 1]
    return np.sqrt(np.mean([np.cov(men["re74"][g], aweights=v[g]) for g in groups]))


dollars = np.array([gap(men["re74"], equal), gap(men["re74"], weights)])
spreads = men["re74"].groupby(treat).std()
key.question(
    "earnings_gap",
    earnings_gap,
    points=2,
    hint="The means change with the weights, but the denominator does not.",
    mistakes={
        "Those are in dollars. Divide by a standard deviation.": dollars,
        "That uses the spread of all the men together. Average two variances.": (
            dollars / men["re74"].std()
        ),
        "That uses only the trainees' spread. Average two variances.": (
            dollars / spreads[1]
        ),
        "Average the two variances, not the two standard deviations.": (
            dollars / spreads.mean()
        ),
        "Use the standard deviations without weights, both times.": (
            dollars / [weighted_spread(equal), weighted_spread(weights)]
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `everyone`: An estimate and its error
#
# With these weights, estimate the average treatment effect on `worked`. Give the risk difference, trainees minus survey, as a proportion. Then give its jackknife standard error. Copy the lesson's function `difference`, which allows for the estimated scores.

# %%
### BEGIN SOLUTION
def ate_weights(x, e):
    return x / e + (1 - x) / (1 - e)


def difference(exposure, weigh):
    x, y, N = treat.to_numpy(), men["worked"].to_numpy(), len(men)

    def risk_gap(beta, keep):
        v = keep * weigh(x, exposure.model.predict(beta))
        return np.average(y, weights=v * x) - np.average(y, weights=v * (1 - x))

    betas = exposure.get_influence().params_one
    left_out = [risk_gap(betas[i], np.arange(N) != i) for i in range(N)]
    se = np.sqrt((N - 1) * np.var(left_out))
    return np.array([risk_gap(exposure.params, True), se])


everyone = difference(exposure, ate_weights)
print(everyone.round(4), np.round(weighted_risks(men["worked"], treat, score), 4))
### END SOLUTION

# %%
### BEGIN KEY
def wrong_fits(v):
    def regression(kind):
        fit = smf.wls("worked ~ treat", men, weights=v).fit(cov_type=kind)
        return [fit.params["treat"], fit.bse["treat"]]

    return {
        "That is the usual standard error of a regression. Use the jackknife.": (
            regression("nonrobust")
        ),
        "That sandwich treats the weights as known. Use the jackknife.": (
            regression("HC0")
        ),
        "That keeps the same scores when a man is left out. Change them too.": (
            difference(exposure, lambda x, e: v.to_numpy())
        ),
        "That is the crude difference. Use the weights.": (
            difference(exposure, lambda x, e: 1)
        ),
    }


key.question(
    "everyone",
    everyone,
    points=2,
    hint="The lesson's function needs the fit for the exposure, and the outcome.",
    mistakes=wrong_fits(weights),
)
### END KEY

# %% [markdown]
# ### Question `trust`: Would you report it?
#
# Draw the propensity scores of the two groups. A colleague says: "This propensity model has an AUC of 0.87<!--= (score[treat == 1].to_numpy()[:, None] > score[treat == 0].to_numpy()).mean() -->, which is much better than the lesson's. So we can trust the estimate." Reply in a short paragraph, with evidence from your picture and your earlier answers. Which men have almost no similar men in the other group? Describe them by their covariates.

# %% alt="Histograms of the propensity score for each group. Most men from the survey have scores near zero, where there are very few trainees. Most trainees have scores above one half, where there are also some men from the survey." caption="The propensity scores of the two groups."
### BEGIN SOLUTION
fig, axes = plt.subplots(2, 1, sharex=True, sharey=True)
for ax, (value, name) in zip(axes, {1: "Trainees", 0: "Survey"}.items(), strict=True):
    ax.hist(score[treat == value], np.linspace(0, 1, 21))
    ax.set(title=name, ylabel="Men")
axes[1].set_xlabel("Propensity score")
plt.show()
### END SOLUTION

# %% [markdown]
# ### BEGIN SOLUTION
# I would not trust it. A high AUC means that the groups are easy to tell apart, which is bad for a comparison. Below a score of 0.1<!-- given --> there are 263<!--= low_scores[0] --> men from the survey, but only 10<!--= low_scores[1] --> trainees. That is 44%<!--= (score < 0.1).mean() --> of all the men, far more than a tenth. The men with these scores are nearly all white,<!--= (men["race"][score < 0.1] == "white").mean() > 0.85 --> and most are married.<!--= men["married"][score < 0.1].mean() > 0.5 --> A few trainees must represent them all, with weights of up to 40<!--= weights.max() -->. So the effective number of trainees is only 58<!--= effective_sizes[1] -->. The weights also fail to balance the groups: the SMD of earnings in 1974 is still −0.27<!--= earnings_gap[1] -->. The data say very little about what the programme would do for such men, so they say little about the effect for everyone.
# ### END SOLUTION

# %%
### BEGIN KEY
key.written(
    "trust",
    rubric={
        "A labelled picture of both groups, and finds the poor overlap at low scores": 1,
        "Describes the men with low scores by their covariates": 1,
        "Gives large weights or the effective size, and the imbalance, as evidence": 1,
        "Explains why a high AUC is no reason for trust": 1,
    },
)
### END KEY

# %% [markdown]
# ## The effect for the trainees
#
# The programme was not meant for everyone. So we now ask what it did for the men who took part. As in the lesson's exercise 2, give each trainee a weight of 1, and each man from the survey the weight $e / (1 - e)$, where $e$ is his score. We call these the *ATT weights*, because they estimate the average treatment effect on the treated.
#
# ### Question `hidden_gap`: A mean can hide a difference
#
# Many trainees earned nothing at all before the programme. The next cell marks those men, for each year. With the ATT weights from your scores, find the standardised mean difference of `re74`, and then that of `none74`. Use the same formula as before, and give three decimals or more.

# %%
men["none74"] = (men["re74"] == 0).astype(int)
men["none75"] = (men["re75"] == 0).astype(int)


# %%
### BEGIN SOLUTION
def att_weights(x, e):
    return x + (1 - x) * e / (1 - e)


hidden_gap = [smd(men[name], att_weights(treat, score)) for name in ["re74", "none74"]]
print(np.round(hidden_gap, 3))
### END SOLUTION

# %%
### BEGIN KEY
def both_gaps(v):
    return [smd(men[name], v) for name in ["re74", "none74"]]


too_early = fit_exposure(f"{TERMS} + none74 + none75")
key.question(
    "hidden_gap",
    hidden_gap,
    points=2,
    rtol=0.005,
    atol=0.001,
    hint="Keep the old scores, and use the standard deviations without weights.",
    mistakes={
        "Those use the weights for everyone. Use the ATT weights.": both_gaps(weights),
        "Those are the gaps before weighting.": both_gaps(equal),
        "Divide each difference by a standard deviation.": [
            gap(men[name], att_weights(treat, score)) for name in ["re74", "none74"]
        ],
        "Every trainee should have a weight of 1.": both_gaps(score / (1 - score)),
        "Those use new scores. Keep the scores from `TERMS` for this question.": (
            both_gaps(att_weights(treat, too_early.fittedvalues))
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `trainees`: A better model for the score
#
# Add `none74` and `none75` to the propensity model, and make new ATT weights. Give the risk difference for `worked`, as a proportion, and then its jackknife standard error.

# %%
### BEGIN SOLUTION
better = fit_exposure(f"{TERMS} + none74 + none75")
new = att_weights(treat, better.fittedvalues)
trainees = difference(better, att_weights)
print(trainees.round(4))
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "trainees",
    trainees,
    points=2,
    hint="Fit the scores again, and give `difference` a function for the ATT weights.",
    mistakes={
        "Those weights come from the old scores.": difference(exposure, att_weights),
        "That is the effect for everyone. Use the ATT weights.": (
            difference(better, ate_weights)
        ),
        **wrong_fits(new),
        "Every trainee should have a weight of 1.": difference(
            better, lambda x, e: e / (1 - e)
        ),
        "The new model needs both new columns.": (
            difference(fit_exposure(f"{TERMS} + none74"), att_weights)
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `report`: Report to the programme's director
#
# With your new weights, check the balance of all the covariates, including `none74` and `none75`. Check also a column that is 1 for the ages 25 to 35. Then add the square of age to the propensity model, and repeat the checks and the estimate. Write a paragraph for the director. Say which men your estimate is about, give it in percentage points with a 95% interval, and say what your checks found.
#
# The programme was in fact a randomised trial. Our trainees have 260 randomised controls, who are not in our table, and 168 of them worked in 1978. Compare the trial's risk difference with yours, and give one reason, apart from chance, why they could differ.

# %%
### BEGIN SOLUTION
columns = pd.get_dummies(men.drop(columns=["treat", "worked"]), dtype=float)
columns["25 to 35"] = men["age"].between(25, 35).astype(float)
with_curve = fit_exposure(f"{TERMS} + none74 + none75 + I(age**2)")
curved = att_weights(treat, with_curve.fittedvalues)
balance = pd.DataFrame(
    {
        "line": columns.apply(smd, weights=new),
        "curve": columns.apply(smd, weights=curved),
    }
)
final = difference(with_curve, att_weights)
limits = final[0] + np.array([-1.96, 1.96]) * final[1]
trial = men["worked"][treat == 1].mean() - 168 / 260
print(balance.round(2).to_string())
print(f"estimate {final[0]:.3f}, interval {limits.round(3)}, trial {trial:.3f}")
### END SOLUTION

# %% [markdown]
# ### BEGIN SOLUTION
# For men like the trainees, we estimate that the programme raised the chance of paid work in 1978 by 0.4<!--= 100 * final[0] --> percentage points. The 95% interval runs from a loss of 16 to a gain of 17<!--= -100 * limits[0], 100 * limits[1] --> points, so this comparison cannot show whether it helped. Our earlier weights gave 3<!--= 100 * trainees[0] --> points, but they left too few men aged 25 to 35 in the survey group (SMD 0.53<!--= balance["line"]["25 to 35"] -->). The square of age corrects this. Only `nodegree` is now unbalanced,<!--= balance["curve"].drop("nodegree").abs() < 0.1 --> with an SMD of 0.17<!--= balance["curve"]["nodegree"] -->. But few men in the survey are like the trainees: their effective size is only 36<!--= effective(curved)[0] -->.
#
# The trial found a gain of 11<!--= 100 * trial --> points. That is inside our interval, so chance may explain the gap. But the trainees may also have had problems that our covariates do not measure, such as poor health. Weights cannot balance those, and randomising does. I would rely on the trial.
# ### END SOLUTION

# %%
### BEGIN KEY
key.written(
    "report",
    rubric={
        "Gives the estimate and interval in points, for men like the trainees only": 1,
        "Reads the wide interval as uncertainty, not as proof of no effect": 1,
        "Finds that age was unbalanced, and that its square corrects this": 1,
        "Gives the trial's difference and a sound reason, such as a missing confounder": 1,
    },
)
### END KEY
