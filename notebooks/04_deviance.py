# %% [markdown] say=["Warsaw, 1965: 3,918<!--= n.sum() --> girls are asked if they have reached menarche, their first period.", "Software fits a logistic curve even when the shape is wrong.", "**How would we know if the shape were wrong?**"] slide="Is the curve too far from the data?"
# # 4. Deviance
#
# *Measure how far a model is from a perfect fit, and find out by simulation when that distance can test it.*
#
# In 1965, nearly four thousand girls in Warsaw were surveyed to learn whether they had reached menarche, their first menstrual period. A logistic curve through the answers gives the typical age at which it happens.
#
# But IRLS fits a logistic curve even when that shape is wrong, and gives no warning. Are the points further from the curve than chance can explain? We need to measure the distance, and to know how large it would be if the model were true.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - state the two assumptions of a logistic regression;
# - compute the deviance and the null deviance from the maximal, fitted and null models;
# - test a model's fit, with a test that suits the size of the counts.
#
# **You need:** likelihood ([lesson 1](01_logit_model.ipynb)), and grouped data and Fisher scoring ([lesson 2](02_grouped_data.ipynb)). One exercise uses the AIC ([lesson 3](03_kyphosis.ipynb)).
#
# **Time:** about 50 minutes in class, or 100 minutes on your own.

# %%
from functools import cache

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit, xlogy

from course_lib import goodness_of_fit, load, ungroup
from course_lib.figures import BLUE, GREY, ORANGE, SKY, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown]
# ## Two assumptions
#
# Milicer and Szczotka (1966) sorted the 3,918<!--= n.sum() --> girls into $m = 25$<!--= len(girls) --> groups by age. In group $i$, $r_i$ of the $n_i$ girls had reached menarche. We rename the columns to match, and fit a straight line in age to the log-odds.

# %% say="The curve passes one half at 13.0<!--= -fit.params['Intercept'] / fit.params['age'] --> years. What have we assumed?" show="digits 2" slide="We fit straight log-odds to 25 age groups"
girls = load("menarche").rename(columns={"Age": "age", "Menarche": "r", "Total": "n"})
r, n = girls["r"].to_numpy(), girls["n"].to_numpy()
fit = smf.glm("r + I(n - r) ~ age", girls, family=sm.families.Binomial()).fit()
pd.DataFrame({"estimate": fit.params, "se": fit.bse}).round(4)

# %% [markdown] say=["**Binomial, within groups:** independent girls, with one probability.", "**Logistic, between groups:** the log-odds are straight in age.", "We trust the first, and use it to test the second."] slide="A logistic regression makes two assumptions"
# The curve passes one half at 13.0<!--= -fit.params["Intercept"] / fit.params["age"] --> years. In fitting it we assumed two separate things.
#
# The **binomial assumption** is about the variation *within* a group. Its girls all have the same probability $p_i$, and they are independent of one another and of the other groups. Then $r_i$ is binomial, with mean $n_i p_i$ and variance $n_i p_i(1 - p_i)$. This could fail if, say, each group came from a single school, and some schools had better-fed children than others.
#
# The **logistic assumption** is about the differences *between* groups. It says that the 25 probabilities lie on a curve with $\log\{p_i/(1 - p_i)\} = \beta_0 + \beta_1\,\text{age}_i$. This could fail if the true curve had another shape.
#
# We shall trust the first assumption, and use it to test the second.

# %% [markdown] say=["**Maximal:** each group has its own probability. 25 parameters.", "**Fitted:** the probabilities lie on a curve. 2 parameters.", "**Null:** everyone has the same probability. 1 parameter."] slide="Place the fitted model between two extremes"
# ## Three models
#
# To test the logistic assumption, we fit a model without it. The **maximal model**, also called the **saturated model**, gives each pattern a probability of its own. The likelihood of a binomial count is highest when its probability equals the observed proportion, so the estimates are $r_i/n_i$. No model that treats the girls in a group alike can have a higher likelihood.
#
# At the other extreme, the **null model** has only an intercept. It gives everyone the same probability, estimated by the overall proportion. Our **fitted model** lies between the two: it has $k + 1 = 2$ parameters, where the null model has one and the maximal model has $m$.

# %% alt="The proportion of girls who had reached menarche against age. The 25 points of the maximal model rise from zero to one, the fitted S-shaped curve runs close to them, and the null model is a horizontal line." caption="Three models for the same 25 groups. The maximal model is the observed proportions." say="It hides the sizes of the groups, and errors near 0 or 1." slide="The curve looks good, but a plot can mislead"
models = {"maximal": r / n, "fitted": fit.mu, "null": r.sum() / n.sum()}
ages = np.linspace(9, 18, 200)

fig, ax = plt.subplots()
ax.plot(girls["age"], models["maximal"], "o", color="k", label="maximal")
ax.plot(ages, fit.predict({"age": ages}), color=BLUE, label="fitted")
ax.axhline(models["null"], color=ORANGE, ls="--", label="null")
ax.set(xlabel="Age (years)", ylabel="Probability of menarche")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# The array `fit.mu` holds the fitted probabilities. The null model clearly fails. The curve looks good, but the plot does not show the sizes of the groups. And near 0 and 1, a serious error is too small to see. The likelihood has neither problem. We score each model by the binomial probability that it gives to the observed counts.

# %% say="$L$ is the likelihood. The maximal model has the highest, so we measure from it." show="digits 1" slide="The likelihood scores each model"
twice_log = {name: 2 * stats.binom.logpmf(r, n, p).sum() for name, p in models.items()}
for name, value in twice_log.items():
    print(f"{name:8} 2 log L = {value:9.3f}")

# %% [markdown]
# Even the maximal model scores −84.05<!--= twice_log["maximal"] --> and not zero, because knowing a probability does not tell you the exact count. We measure the other models from this best score.

# %% [markdown] say="$D$ is for our model (mod), and $D_0$ for the null model." slide="The deviance is the distance from the maximal model"
# ## The deviance
#
# The **deviance** $D$ is the distance from the fitted model to the maximal one. The **null deviance** $D_0$ is the same distance for the null model:
#
# $$\begin{aligned} D &= 2(\log L_{\max} - \log L_{\text{mod}}), \\ D_0 &= 2(\log L_{\max} - \log L_{\text{null}}) . \end{aligned}$$
#
# The factor of 2 gives $D$ a familiar distribution, as we shall see.

# %% alt="Two number lines of twice the log-likelihood. On the upper one a long arrow, the null deviance, runs from the null model to the maximal model, which the fitted model almost touches. The lower one magnifies the right-hand end, where an arrow marks the deviance between the fitted and maximal models." caption="The three models on a number line. The lower line magnifies the right-hand end of the upper one." say="Is the rest only chance?" slide="Age explains nearly all of the null deviance"
deviance = twice_log["maximal"] - twice_log["fitted"]
null_deviance = twice_log["maximal"] - twice_log["null"]

fig, axes = plt.subplots(2, figsize=(6.8, 3.4))
for ax, start, symbol in zip(axes, ["null", "fitted"], ["$D_0$", "$D$"], strict=True):
    left, right = twice_log[start], twice_log["maximal"]
    gap = right - left
    for name, style in zip(models, ["ok", "^C0", "sC1"], strict=True):
        if twice_log[name] >= left:
            ax.plot(twice_log[name], 0, style, ms=8, clip_on=False, zorder=3)
            side = "right" if (start, name) == ("null", "fitted") else "left"
            ax.text(twice_log[name], 0.15, f" {name} ", ha=side)
    arrow = {"arrowstyle": "<->", "color": GREY, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", (left, 0.55), (right, 0.55), arrowprops=arrow)
    ax.text(left + gap / 2, 0.65, f"{symbol} = {gap:.1f}", ha="center")
    ax.set(xlim=(left - gap / 10, right + gap / 7), ylim=(0, 1), yticks=[])
    ax.spines["left"].set_visible(False)
axes[0].set_xlabel("2 log L")
axes[1].set_xlabel("2 log L, magnified")
plt.show()


# %% [markdown]
# The null deviance, 3693.9<!--= null_deviance -->, is all that there is to explain, like the total sum of squares in linear regression. The deviance, 26.7<!--= deviance -->, is what remains, like the residual sum of squares, so it is also called the **residual deviance**. Age explains nearly everything. That shows that age matters, but not that the rest is only chance.

# %% [markdown] say=["In group $i$, $r_i$ of $n_i$ girls say yes, and the fitted probability is $\\hat p_i$.", "Each term is twice observed \u00d7 log(observed / expected).", "We take $0 \\log 0 = 0$."] slide="Each group contributes to the deviance"
# To see where the deviance comes from, subtract the two log-likelihoods pattern by pattern. The binomial coefficients cancel, and pattern $i$ contributes
#
# $$\begin{aligned} d_i = {} & 2 r_i \log\frac{r_i}{n_i \hat p_i} \\ & + 2 (n_i - r_i) \log\frac{n_i - r_i}{n_i (1 - \hat p_i)} . \end{aligned}$$
#
# Each term is twice "observed times the log of observed over expected", once for the successes and once for the failures. If the counts are just as expected, $d_i$ is zero, and otherwise it is positive.
#
# In the youngest groups $r_i = 0$, and the formula asks for $0 \log 0$. Since $x \log x$ tends to zero with $x$, we take $0 \log 0 = 0$. NumPy would return `nan`, but SciPy's `xlogy(a, b)` computes $a \log b$ with this rule built in.

# %% say="The second group adds 4.15<!--= d[1] -->. All 25 add up to $D = 26.7$<!--= deviance -->." slide="The worst error was hard to see in the plot"
def contributions(r, n, p):
    return 2 * (xlogy(r, r / (n * p)) + xlogy(n - r, (n - r) / (n * (1 - p))))


d = contributions(r, n, fit.mu)
girls.assign(expected=n * fit.mu, d=d).round(2).head()

# %% [markdown]
# In the second group the curve expects 2.06<!--= (n * fit.mu)[1] --> girls and there were none. That error is hard to see in our first figure, yet its contribution of 4.15<!--= d[1] --> is the largest of all.<!--= d.argmax() == 1 -->

# %%
print(f"sum of d:    D = {d.sum():.3f}")
print(f"likelihoods: D = {deviance:.3f}   D0 = {null_deviance:.3f}")
print(f"statsmodels: D = {fit.deviance:.3f}   D0 = {fit.null_deviance:.3f}")

# %% [markdown] say=["In a large group, $d_i$ is about the square of a standard normal.", "With $m$ groups and $k + 1$ coefficients, there are $m - k - 1$ degrees of freedom (df)."] slide="A true model's deviance is roughly chi-squared"
# ## How large is too large?
#
# All three methods give 26.703<!--= fit.deviance -->. Even a true model would not give zero, since the maximal model also fits the random noise. So what would a true model give?
#
# When a group is large, its count is nearly normal, and a Taylor expansion shows that
#
# $$d_i \approx \frac{(r_i - n_i \hat p_i)^2}{n_i \hat p_i (1 - \hat p_i)} .$$
#
# Because of the factor of 2, the right side is the square of a **Pearson residual**: the count's distance from its fitted value, in binomial standard deviations. A sum of squares of independent standard normal variables has a **chi-squared distribution**, and the number of squares is its **degrees of freedom** (df). Its mean is the df and its variance is twice the df.
#
# We have $m$ squares, but fitting $k + 1$ coefficients pulls the curve towards the points. That removes $k + 1$ df, as in linear regression. So if the model is true, $D$ is approximately chi-squared on $m - k - 1$ df. A wrong curve tends to give a larger $D$, so the p-value of this **goodness-of-fit test** is the upper tail, which SciPy calls `sf`. The test rejects at the 5% level when $D$ exceeds the **critical value**, the 95th percentile, `stats.chi2.ppf(0.95, df)`.

# %% say="A true model would give about 23<!--= df -->, with a standard deviation (SD) of 7<!--= np.sqrt(2 * df) -->." slide="The test finds no fault with the curve"
df = len(girls) - len(fit.params)
p_value = stats.chi2.sf(deviance, df)
print(f"D = {deviance:.3f} on {df} df, p = {p_value:.3f}")


# %% [markdown]
# A true model would give a deviance of about 23<!--= df -->, with a standard deviation of 7<!--= np.sqrt(2 * df) -->. It would exceed ours 27%<!--= p_value --> of the time. This test finds no fault, but that does not prove the curve right. Exercise 3 finds a better shape. A tiny p-value would be evidence against one of our two assumptions, without saying which.

# %% [markdown] say=["Draw new counts from the fitted curve, refit, and record $D$.", "Do it a thousand times, grouped and with a row for each girl.", "**How often should a 5% test reject?**"] slide="Check the theory on data from a true model"
# ## Checking the theory by simulation
#
# The argument needed every count to be nearly normal, and those of our youngest and oldest groups are not. Does it matter? We can simulate data for which the model is true. Take the fitted curve as the truth, draw new counts from it, refit the model, and record the deviance. Then do it a thousand times. For speed we refit with lesson 2's Fisher scoring, starting from the true coefficients, where eight steps are enough.

# %%
def refit(X, r, n):
    beta = fit.params.to_numpy()
    for _ in range(8):
        p = expit(X @ beta)
        beta = beta + np.linalg.solve((X.T * n * p * (1 - p)) @ X, X.T @ (r - n * p))
    return expit(X @ beta)


def simulate(age, n, runs=1000):
    """Counts and refitted probabilities, with a row for each simulated survey."""
    X, rng = sm.add_constant(age), np.random.default_rng(4)
    counts = rng.binomial(n, expit(X @ fit.params.to_numpy()), (runs, len(age)))
    return counts, np.array([refit(X, row, n) for row in counts])


# %% [markdown]
# Each simulated survey can be recorded in two ways, as 25 groups or with a row for every girl. Lesson 2 showed that the estimates are the same, so one refit is enough for both. Software treats each row as a pattern, so with a row for every girl its maximal model gives each answer a probability of 1. Then $\log L_{\max} = 0$, and the deviance is −2 times the ungrouped log-likelihood.

# %%
counts, p_hat = simulate(girls["age"].to_numpy(), n)
grouped = contributions(counts, n, p_hat).sum(axis=1)
ungrouped = -2 * (xlogy(counts, p_hat) + xlogy(n - counts, 1 - p_hat)).sum(axis=1)


# %% [markdown]
# If the theory holds, the first set of deviances should follow chi-squared on 23<!--= df --> df, and the second on 3,916<!--= n.sum() - 2 -->. The test should reject in 5% of the surveys.

# %% alt="Two histograms of simulated deviances, each with its chi-squared curve. For grouped data the histogram matches the curve. For ungrouped data the histogram lies far to the left of the curve, with no overlap at all." caption="The same thousand surveys, grouped and ungrouped. The model is true in every one." say="A single 0 or 1 is never nearly normal, even in a large sample." slide="The theory holds for groups, and fails for single girls"
def rejected(deviances, df):
    return np.mean(deviances > stats.chi2.ppf(0.95, df))


def plot_against_theory(ax, deviances, df, limits):
    grid = np.linspace(*limits, 400)
    ax.hist(deviances, bins=25, density=True, color=SKY, label="simulated")
    ax.plot(grid, stats.chi2.pdf(grid, df), color="k", label=f"χ² on {df} df")
    ax.set(xlabel="Deviance", ylabel="Density", xlim=limits)
    ax.margins(y=0.3)
    ax.legend(loc="upper right")


fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.2))
plot_against_theory(left, grouped, df, (0, 60))
plot_against_theory(right, ungrouped, n.sum() - 2, (1200, 4400))
left.set_title(f"Grouped: {rejected(grouped, df):.1%} rejected")
right.set_title(f"Ungrouped: {rejected(ungrouped, n.sum() - 2):.1%} rejected")
plt.show()


# %% [markdown]
# For the grouped data the theory is close. The deviances average 24.4<!--= grouped.mean() -->, and the test rejects 6.6%<!--= rejected(grouped, df) --> of the time. (With a thousand runs, a rate near 5% has a standard error of 0.7<!--= 100 * np.sqrt(0.05 * 0.95 / len(grouped)) --> percentage points.)
#
# For the ungrouped data the theory fails. The deviances average about 1,640<!--= round(ungrouped.mean(), -1) -->, less than half of what the theory says. More data would not help. A single 0 or 1 is never nearly normal, and every new girl adds a parameter to the maximal model.
#
# ### How many trials are enough?
#
# Imagine a smaller survey, with 25 ages evenly spread over the year around the thirteenth birthday, and the same number of girls at each. Start with one girl at each age, and add more until the histogram matches the curve. Does the test improve steadily?

# %% alt="A histogram of simulated deviances with one girl at each age, against the chi-squared curve on 23 degrees of freedom. The histogram is too narrow and lies to the right of the curve's peak, but does not reach the dashed critical value." answer="No. It gets worse before it gets better." caption="One trial for each pattern, where the slider starts. The test rejects beyond the dashed line." slide="Add girls at each age. Does the test improve steadily?"
@cache
def surveys_with(trials):
    counts, p_hat = simulate(np.linspace(12.5, 13.5, len(girls)), trials)
    return counts, trials, p_hat


def draw_trials(trials):
    deviances = contributions(*surveys_with(trials)).sum(axis=1)
    fig, ax = plt.subplots()
    ax.axvline(stats.chi2.ppf(0.95, df), color=GREY, ls="--", label="5% critical value")
    plot_against_theory(ax, deviances, df, (0, 60))
    ax.set_title(f"{trials} at each age: {rejected(deviances, df):.1%} rejected")


explore(draw_trials, trials=widgets.SelectionSlider(options=[1, 2, 3, 5, 10, 20, 100]))

# %% [markdown]
# With one trial at each age the test rejects in none of our surveys.<!--= rates["deviance"][1] == 0 --> With two it rejects a true model 29%<!--= rates["deviance"][2] --> of the time. Single trials are not safe either. Keep one girl at each age, but take 100 ages over the same year.

# %% answer="No. The true model is now rejected **94%**<!--= rejected(hundred, 98) --> of the time." say="Keep one girl at each age, but take 100 ages in place of 25." show="nothing" slide="With single trials, does the test always reject rarely?"
singles, singles_p = simulate(np.linspace(12.5, 13.5, 100), 1)
hundred = contributions(singles, 1, singles_p).sum(axis=1)
print(f"mean deviance {hundred.mean():.0f}, rejected {rejected(hundred, 98):.0%}")


# %% [markdown]
# Now the true model is rejected 94%<!--= rejected(hundred, 98) --> of the time. Near a probability of one half, each girl adds about 1.3<!--= hundred.mean() / 100 --> to the deviance, but the theory expects 1, and these differences add up. In the real survey most probabilities were near 0 or 1, so the average girl added only 0.4<!--= ungrouped.mean() / n.sum() -->.

# %% [markdown] say="Each term has a mean of about 1, even in a small group. The df are the same." slide="Pearson's statistic adds the squared residuals"
# ## A test that holds for small groups
#
# The deviance fails because a small group does not add 1 on average. A squared Pearson residual does, because we divide by the count's own variance. So we add those squares instead. The sum is **Pearson's statistic**, and it has the same df:
#
# $$X^2 = \sum_{i=1}^{m} \frac{(r_i - n_i \hat p_i)^2}{n_i \hat p_i (1 - \hat p_i)} .$$

# %% say="The share of true models rejected. It should be 0.05." slide="Pearson's test holds where the deviance fails"
def squares(r, n, p):
    return (r - n * p) ** 2 / (n * p * (1 - p))


rates = pd.DataFrame(index=pd.Index([1, 2, 5, 10, 20, 100], name="trials"))
for name, terms in [("deviance", contributions), ("Pearson", squares)]:
    rates[name] = [rejected(terms(*surveys_with(t)).sum(1), df) for t in rates.index]
rates

# %% [markdown]
# With five girls at each age, the deviance rejects a true model 15%<!--= rates["deviance"][5] --> of the time, and Pearson's statistic only 2.5%<!--= rates["Pearson"][5] -->. The deviance needs about 20, and more if there are many patterns. **So for grouped data, test the fit with Pearson's statistic.**
#
# It has one limit. A single success, where almost none was expected, makes a huge square. If more than a fifth of the patterns expect less than one success, or less than one failure, take the p-value from simulated data: it is the share of their statistics that are at least as large as yours. This is a **parametric bootstrap**. Our survey does not need it, so the two p-values should agree.

# %% say="Simulate if over a fifth of the patterns expect less than one of an outcome." show="code; output" slide="Pearson's test, by chi-squared and by simulation"
pearson_p = stats.chi2.sf(fit.pearson_chi2, fit.df_resid)
simulated_p = np.mean(squares(counts, n, p_hat).sum(axis=1) >= fit.pearson_chi2)
print(f"X² = {fit.pearson_chi2:.2f}, p = {pearson_p:.2f}, simulated {simulated_p:.2f}")

# %% [markdown]
# They are close,<!--= abs(pearson_p - simulated_p) < 0.1 --> and neither finds a fault. But no such test works for groups of one.

# %% [markdown] say=["Software prints a deviance and its df for any data.", "Try an absurd model: flat, with one jump at the thirteenth birthday.", "Will the test catch it?"] tags=["trap"]
# ### Trap: testing fit on ungrouped data
#
# Software prints a deviance and its df for any data. Let us test an absurd model, in which the probability is constant until a girl's thirteenth birthday, jumps that day, and is constant after that.

# %% say=["That deviance depends on the fitted probabilities alone.", "For such data, compare the model with a larger one."] slide="Ungrouped, the absurd model passes the test"
each_girl = ungroup(girls, "y")
jump = smf.glm("r + I(n - r) ~ I(age > 13)", girls, family=sm.families.Binomial()).fit()
jump_each = smf.glm("y ~ I(age > 13)", each_girl, family=sm.families.Binomial()).fit()
for name, model in [("grouped", jump), ("ungrouped", jump_each)]:
    print(f"{name:10} D = {model.deviance:6.1f} on {model.df_resid:4.0f} df", end="   ")
    print(f"p = {stats.chi2.sf(model.deviance, model.df_resid):.4f}")

# %% [markdown]
# The grouped test rejects the model, but the ungrouped one passes it. The problem is more than a poor approximation. For a logit model of ungrouped data, setting the score to zero lets us replace each $y_i$ in the deviance by $\hat p_i$. So $D$ can be computed from the fitted probabilities alone. It measures how near they are to 0 and 1, and not how well they agree with the data.
#
# So the kyphosis deviance of [lesson 3](03_kyphosis.ipynb) said nothing about fit. For such data, compare the model with a larger one, since in large samples a *difference* of deviances is still valid. Lessons [6](06_submodels.ipynb) and [12](12_diagnostics.ipynb) will show this and other checks. The course's `goodness_of_fit` gives a p-value only when the counts can support it.

# %%
print(goodness_of_fit(fit), goodness_of_fit(jump_each), sep="\n\n")

# %% [markdown]
# The **dispersion** is $X^2$ divided by its df. It estimates the variance of the counts as a multiple of the binomial variance, and lesson 12 will use it.
#
# ## Try it

# %% [markdown] answer="A larger model can always copy a smaller one, so $0 \\le D \\le D_0$." say=["One report gives a deviance of \u22123.", "Another gives a deviance of 40 and a null deviance of 35.", "Both models have an intercept. Why is each report wrong?"] tags=["exercise"]
# **1. Impossible output.** Two reports describe logistic regressions, each with an intercept and fitted by maximum likelihood. One gives a deviance of −3. The other gives a deviance of 40 and a null deviance of 35. Why must each contain a mistake?
#
# <details><summary>Answer</summary>
#
# The maximal model can copy any set of fitted probabilities, so its likelihood is at least as high, and $D$ cannot be negative. In the same way the fitted model can copy the null model, by setting its slopes to zero, so $D$ cannot exceed $D_0$.
#
# </details>

# %% [markdown] answer=["It doubles to 53.4<!--= doubled --> on the same df, and $p = 0.0003$<!--= doubled_p -->.", "The binomial one: a girl and her copy are not independent."] say="An assistant enters every girl twice. What happens to the deviance, and which assumption has failed?" tags=["exercise"]
# **2. Every girl counted twice.** Suppose that an assistant had entered each girl twice, doubling every $r_i$ and $n_i$. Use the formula for $d_i$ to predict the deviance, and then test the fit. Which assumption has failed?
#
# <details><summary>Answer</summary>
#
# The proportions, the fitted curve and the ratios inside the logarithms do not change. So every $d_i$ doubles.
#
# ```python
# doubled = contributions(2 * r, 2 * n, fit.mu).sum()
# doubled_p = stats.chi2.sf(doubled, df)
# print(f"D = {doubled:.1f}, p = {doubled_p:.4f}")
# ```
#
# The deviance is 53.4<!--= doubled --> on the same df, and $p = 0.0003$<!--= doubled_p -->. The curve is no worse than before. The binomial assumption has failed, because a girl and her copy are not independent. A large deviance does not always mean a wrong curve.
#
# </details>

# %% [markdown] answer=["The test looks for every kind of error, so it is weak against each.", "Passing means only \u2018no fault found\u2019."] say="The six youngest groups all fall below the curve.<!--= (signs[:6] < 0).all() --> A cubic in age lowers the AIC by 7.7<!--= fit.aic - cubic.aic -->. How did the straight line pass?" tags=["exercise"]
# **3. Does passing make it true?** List the signs of `r - n * fit.mu` in order of age. Is there a pattern? See whether powers of `age - 13` give a lower AIC, and say what that tells you about the test.
#
# <details><summary>Answer</summary>
#
# ```python
# signs = np.sign(r - n * fit.mu)
# cubic = smf.glm(
#     "r + I(n - r) ~ age + I((age - 13) ** 2) + I((age - 13) ** 3)",
#     girls,
#     family=sm.families.Binomial(),
# ).fit()
# print(signs)
# print(f"D = {cubic.deviance:.1f}, AIC {fit.aic:.1f} and {cubic.aic:.1f}")
# ```
#
# The six youngest groups all fall below the curve.<!--= (signs[:6] < 0).all() and signs[6] > 0 --> A square and a cube take the deviance down to 15.0<!--= cubic.deviance --> and lower the AIC by 7.7<!--= fit.aic - cubic.aic -->, so the logistic curve seems to have the wrong shape in its tails, although it passed. The test looks for every kind of error at once and ignores the order of the groups, which makes it weak against any one kind. Passing means "no fault found". Whether this fault matters depends on the question. The typical age moves only to 12.9<!--= ages[np.abs(cubic.predict({"age": ages}) - 0.5).argmin()] --> years. But the probability at age ten falls from 0.7%<!--= fit.predict({"age": [10]}).item() --> to 0.09%<!--= cubic.predict({"age": np.array([10])}).item() -->, and no single odds ratio describes every year.
#
# </details>

# %% [markdown] say="In R, `simulate` draws new counts from a fit." show="code" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# girls <- read.csv("data/menarche.csv")
# fit <- glm(cbind(Menarche, Total - Menarche) ~ Age, binomial, girls)
# c(deviance(fit), fit$null.deviance)
# pearson <- function(fit) sum(residuals(fit, "pearson")^2)
# pchisq(c(deviance(fit), pearson(fit)), df.residual(fit), lower.tail = FALSE)
#
# refit <- function(counts) pearson(glm(counts ~ Age, binomial, girls))
# mean(sapply(simulate(fit, 1000, seed = 4), refit) >= pearson(fit))
# ```

# %% [markdown] say=["We assume binomial counts, with probabilities on a logistic curve.", "The deviance is twice the gap in log-likelihood from the maximal model.", "Test the fit of grouped data with Pearson's statistic.", "If many expected counts are below one, simulate its p-value."] tags=["takeaways"]
# ## Take-aways
#
# - A logistic regression assumes binomial variation within patterns, and a logistic curve between them.
# - The deviance is twice the difference in log-likelihood between the maximal model and yours.
# - With few patterns and many trials in each, a true model's deviance is roughly chi-squared on $m - k - 1$ df. For ungrouped data it is not, however large the sample.
# - Pearson's statistic also holds for small groups, so prefer it. If many expected counts are below one, simulate its p-value.
#
# **New terms.** *Maximal model:* one probability for each pattern. *Null model:* one probability for all. *Deviance* and *null deviance:* how far the fitted and null models are below the maximal one in $2\log L$. *Pearson residual:* a count minus its fitted value, divided by its binomial standard deviation. *Pearson's statistic:* the sum of their squares. *Goodness-of-fit test:* a comparison of that statistic, or the deviance, with the values that a true model would give.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Roback and Legler, *Beyond Multiple Linear Regression*, chapter 6, "Logistic Regression". Its Alabama case study uses the deviance on grouped counts, and goes on to lack of fit and overdispersion.
# - Hosmer, Hosmer, le Cessie and Lemeshow (1997), "A comparison of goodness-of-fit tests for the logistic regression model", *Statistics in Medicine* 16, 965–980. Other tests, for data on which the deviance fails.

# %% [markdown]
# [Lesson 5](05_budworm.ipynb) builds on this one, with a model that fails the test. Practise with [homework 4](homework/hw04.ipynb).
