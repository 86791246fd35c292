# %% [markdown] say=["Before Challenger, 23<!--= len(flights) --> flights gave data on the seals, called O-rings.", "That is few, but we also know something before we see any data.", "**Can we combine the two, and answer with a probability?**"] slide="How probable is it that cold launches are riskier?"
# # 28. Bayesian logistic regression
#
# *Combine the data with what you knew before, and get a probability for any statement about the model.*
#
# [Lesson 1](01_logit_model.ipynb) found that the space shuttle's O-rings failed more often on cold days. The test of the slope has $p = 0.03$<!--= fit.pvalues["t"] -->. But the person who decides on a launch has other questions. How probable is it that the risk is higher in the cold? Or that it is above one half on a cold day?
#
# P-values and confidence intervals cannot say, because they describe what would happen in repeated studies. **Bayesian** methods give these probabilities, but we must first say what we believed before we saw the data.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - choose a prior, and see what it says about probabilities;
# - compute a posterior on a grid and with a sampler, and check the sampler;
# - give an interval for any function of the coefficients;
# - check the model for a missing term, by simulating data from it.
#
# **You need:** intervals for a function of the coefficients ([lesson 9](09_delta_method.ipynb)) and, for the optional sections, separation and penalties ([lesson 13](13_separation.ipynb)).
#
# **Time:** about 50 minutes in class, or 110 minutes on your own.

# %%
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from scipy.special import expit, log_expit, softmax

from course_lib import firth, load
from course_lib.figures import BLUE, GREY, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown]
# ## The flights again
#
# Dalal, Fowlkes and Hoadley (1989) list 23<!--= len(flights) --> launches before the Challenger accident. On 7<!--= y.sum() --> of them, at least one O-ring failed. The forecast for Challenger's launch was 31°F.

# %% alt="O-ring failure, as zero or one, against launch temperature. The four coldest flights all had a failure. A dotted line at 31 degrees is far to the left of every flight." caption="The earlier flights. Larger dots stand for several flights." say="Larger dots stand for several flights. None was nearly as cold as the forecast." slide="The four coldest flights all had a failure"
flights = load("challenger")


def plot_flights(ax):
    dots = flights.value_counts(["temperature", "failure"]).reset_index()
    ax.scatter(dots["temperature"], dots["failure"], 20 * dots["count"], "k", zorder=3)
    ax.axvline(31, color=GREY, ls=":")
    ax.set(xlabel="Launch temperature (°F)", ylabel="Probability of a failure")


fig, ax = plt.subplots()
plot_flights(ax)
ax.set_ylabel("Failure (1) or none (0)")
ax.text(32, 0.5, "forecast for Challenger", color=GREY)
plt.show()

# %% [markdown] say=["$p$ is the probability of a failure.", "$\\beta_0$ is the log-odds at 70\u00b0F, and $\\beta_1$ is the change for ten degrees."] slide="Give each coefficient a clear meaning"
# We must soon say which coefficients are believable, so each one needs a clear meaning. We *centre* the temperature at a typical 70°F, and *scale* it to tens of degrees:
#
# $$\text{logit}(p) = \beta_0 + \beta_1 t, \qquad t = \frac{\text{temperature} - 70}{10} .$$
#
# Now $\beta_0$ is the log-odds of a failure at 70°F, and $\beta_1$ is their change for ten more degrees. First we fit by maximum likelihood.

# %%
flights["t"] = (flights["temperature"] - 70) / 10
fit = smf.glm("failure ~ t", flights, family=sm.families.Binomial()).fit()
X, y = fit.model.exog, fit.model.endog
pd.DataFrame({"estimate": fit.params, "se": fit.bse}).round(3)

# %% [markdown] say=["The **prior** $f(\\beta)$ says which coefficients $\\beta$ were believable before.", "The likelihood $L$ says how well they predict the data $y$.", "The **posterior** $f(\\beta \\mid y)$ says which are believable now."] slide="The posterior is proportional ($\\propto$) to prior times likelihood"
# ## From prior to posterior
#
# The coefficients have fixed values, but we do not know them. A Bayesian analysis describes this uncertainty with a probability distribution. Its curve, or *density*, is high at believable values. Before we see the data $y$, it is the **prior**, $f(\beta)$. Afterwards it is the **posterior**, $f(\beta \mid y)$.
#
# Coefficients that gave a high probability to the observed data should become more believable, and the others less. That probability is the likelihood $L$. So we multiply by it, which is **Bayes' rule**:
#
# $$f(\beta \mid y) \propto f(\beta)\, L(\beta) .$$
#
# The sign $\propto$ means "is proportional to". The missing constant only makes the total probability equal to 1.

# %% [markdown] say=["Each coefficient gets a normal prior, with mean 0 and standard deviation (SD) 2.5<!-- given -->.", "The risk at 70\u00b0F is then probably between 1% and 99%<!--= expit(np.array([-1.96, 1.96]) * 2.5) -->.", "Ten degrees probably multiply or divide the odds by less than 134<!--= np.exp(1.96 * 2.5) -->."] slide="A weak prior excludes only extreme values"
# ## Choosing a prior
#
# We give the two coefficients independent normal priors, with mean 0 and standard deviation (SD) 2.5<!-- given -->. To judge a prior, translate it into things that you understand. With probability 95%, ours says that:
#
# - the risk at 70°F is between 1% and 99%<!--= expit(np.array([-1.96, 1.96]) * 2.5) -->;
# - ten degrees multiply or divide the odds by less than 134<!--= np.exp(1.96 * 2.5) -->.
#
# It does not say whether cold is good or bad. A prior like this, which excludes only extreme values, is called **weakly informative**. If earlier studies exist, you can use them for a narrower prior. But never take the prior from the data that you are analysing, because you would count them twice.
#
# The SD has units. For a slope per *degree*, the same belief needs an SD of 0.25<!-- given -->.

# %% [markdown] answer="That the probability is almost 0 or almost 1." say=["\"I know nothing, so I will use a huge SD.\"", "What does that prior say about the probability?"] tags=["trap"]
# ### Trap: flat on the log-odds is not flat on the probability
#
# A huge SD makes the prior almost flat, and this seems to assume nothing. To see what it assumes, draw intercepts from the prior, and turn each into a probability. Simulating from the prior to see what it predicts is called a **prior predictive check**.

# %% alt="Three histograms of the probability that a prior implies. With the smallest standard deviation it is nearly flat. With the middle one it rises at both ends. With the largest, almost everything is in the two end bars." caption="What three normal priors for the intercept say about the risk at 70\u00b0F." say="Three normal priors for $\\beta_0$. With SD 10, the risk is probably very near 0 or 1." slide="A very wide prior is a strong belief in extremes"
rng = np.random.default_rng(28)
fig, axes = plt.subplots(1, 3, figsize=(7.4, 2.9), sharey=True)
for ax, sd in zip(axes, [1.5, 2.5, 10], strict=True):
    ax.hist(expit(rng.normal(0, sd, 20_000)), np.linspace(0, 1, 21), density=True)
    ax.set(xlabel="Risk at 70°F", title=f"Prior SD {sd}")
axes[0].set_ylabel("Prior density")
plt.show()


# %% [markdown]
# An SD of 1.5<!-- given --> is nearly flat on the probability. With an SD of 10, there is a 65%<!--= 2 * stats.norm.cdf(-np.log(99) / 10) --> chance that the risk is below 0.01<!-- given --> or above 0.99<!-- given -->. No prior is flat on every scale, so look at yours wherever you will predict. At 31°F, where $t = -3.9$<!-- given -->, our own prior gives the log-odds an SD of 10<!--= 2.5 * np.hypot(1, 3.9) -->. So it favours extreme risks there.
#
# ## The posterior on a grid
#
# On the log scale, Bayes' rule is a sum. Apart from a constant, the log of a normal prior with mean 0 and SD $s$ is $-\beta_j^2 / (2s^2)$. For the likelihood, `log_expit(eta)` is $\log p$ and `log_expit(-eta)` is $\log(1 - p)$. `beta` can be one vector or many, and `sd` can hold an SD for each coefficient.

# %%
def log_posterior(beta, X, y, sd=2.5):
    eta = beta @ X.T
    log_likelihood = log_expit(np.where(y == 1, eta, -eta)).sum(axis=-1)
    return log_likelihood - ((beta / sd) ** 2).sum(axis=-1) / 2


# %% [markdown] say=["Cut the plane of $(\\beta_0, \\beta_1)$ into small squares.", "Compute prior times likelihood in each, and divide by the total.", "Every question is then a sum over the squares."] slide="With two coefficients, we can try all values"
# With only two coefficients, we can try all their values. We cut the plane into small squares, and evaluate the function at the centre of each. SciPy's `softmax` takes exponentials and divides by their total, which gives each square's posterior probability. The grid must be wide enough that its edges have almost none.

# %%
intercepts, slopes = np.arange(-5.975, 6, 0.05), np.arange(-11.975, 7, 0.05)
grid = np.stack(np.meshgrid(intercepts, slopes), axis=-1)
weights = softmax(log_posterior(grid, X, y))

# %% [markdown]
# Every question is now a sum. `weights` has a row for each slope. Adding along the rows gives the posterior of the slope alone, and a posterior mean is a weighted average.

# %% say="Results from the grid. Maximum likelihood gave a slope of \u22122.32<!--= fit.params['t'] -->." slide="The risk is almost certainly higher in the cold"
slope_weights = weights.sum(axis=1)
slope_mean = slope_weights @ slopes
slope_sd = np.sqrt(slope_weights @ (slopes - slope_mean) ** 2)
negative = slope_weights[slopes < 0].sum()
mean_at_31 = (weights * expit(grid @ [1, -3.9])).sum()
print(f"slope: mean {slope_mean:.3f}, SD {slope_sd:.3f}")
print(f"probability that the slope is negative: {negative:.3f}")
print(f"mean risk at 31°F: {mean_at_31:.3f}")


# %% [markdown]
# The slope's posterior has mean −2.285<!--= slope_mean --> and SD 0.966<!--= slope_sd -->. Maximum likelihood gave a similar slope, but it could not answer our first question. Given this model and this prior, the probability that the risk is higher in the cold is 0.998<!--= negative -->.
#
# How much of that came from the prior? Trying other priors is called a **sensitivity analysis**. The slider sets the prior SD of the slope. Move it both ways. Which depends more on the prior, the slope's sign or its size?

# %% alt="The prior and posterior densities of the slope. The prior is low and wide, and centred on zero. The posterior is narrower, lies almost wholly below zero, and has a longer tail on the left." caption="The slope's prior and posterior, with the prior that we chose." say="A narrow prior pulls the slope to zero. Wide priors all give similar answers." slide="How much does the prior matter?"
def slope_posterior(prior_sd):
    return softmax(log_posterior(grid, X, y, [2.5, prior_sd])).sum(axis=1)


def draw_prior(prior_sd):
    shares = slope_posterior(prior_sd)
    fig, ax = plt.subplots()
    ax.plot(slopes, stats.norm.pdf(slopes, 0, prior_sd), "--", c=GREY, label="prior")
    ax.plot(slopes, shares / 0.05, color=BLUE, label="posterior")
    ax.fill_between(slopes, shares / 0.05, where=slopes < 0, color=BLUE, alpha=0.2)
    ax.set(xlabel="Slope, for ten degrees", ylabel="Density", xlim=(-8, 4))
    below = shares[slopes < 0].sum()
    ax.set_title(f"Mean {shares @ slopes:.2f}, negative with probability {below:.3f}")
    ax.legend(loc="upper left")


choices = [0.25, 0.5, 1, 2.5, 5, 10, 100]
explore(draw_prior, prior_sd=widgets.SelectionSlider(options=choices, value=2.5))


# %% [markdown] say=["Propose a random step from the current $\\beta$ to a new $\\beta^*$.", "Move there with this probability. Otherwise, record $\\beta$ again."] slide="A sampler walks through the posterior"
# For every SD from 1 upwards, the slope is negative with probability above 0.98<!-- given -->.<!--= all(slope_posterior(s)[slopes < 0].sum() > 0.98 for s in choices[2:]) --> Its size is less certain: the mean goes from −1.4 to −2.8<!--= slope_posterior(1) @ slopes, slope_posterior(100) @ slopes -->. With only 23 flights, a very narrow prior holds it near zero.
#
# ## The posterior from a sampler
#
# A grid with 100 values for each of ten coefficients has $10^{20}$ points, which is too many. So for larger models we take random *draws* from the posterior, with a program called a *sampler*. The **Metropolis algorithm** is the simplest. From the current $\beta$, it proposes a random step to a new $\beta^*$. A step and its reverse must be equally probable. The sampler moves there with probability
#
# $$\min\left\{1,\ \frac{f(\beta^*)\, L(\beta^*)}{f(\beta)\, L(\beta)}\right\} .$$
#
# So it always moves to a higher posterior, and sometimes to a lower one. If it refuses the step, it records the old value again. In a long run, each region's share of the draws is its posterior probability. The missing constant cancels in the ratio, which is a difference on the log scale.

# %%
def metropolis(X, y, sd, step, length, rng):
    beta = rng.normal(0, 2, X.shape[1])
    height, chain = log_posterior(beta, X, y, sd), []
    for _ in range(length):
        proposal = beta + rng.normal(0, step, len(beta))
        new_height = log_posterior(proposal, X, y, sd)
        if np.log(rng.random()) < new_height - height:
            beta, height = proposal, new_height
        chain.append(beta)
    return np.array(chain)


# %% [markdown]
# One run is called a *chain*, and methods of this kind are called **Markov chain Monte Carlo** (MCMC). We run four chains from random starts. We drop the first 1,000 steps of each, the *warm-up*, because they still depend on the start. A good `step` is about as large as the posterior SDs. We also try one that is far too small.

# %% alt="The slope against the step number for four chains, in two panels. With a good step the chains overlap in one level band. With a tiny step they move slowly and stay apart for long periods." caption="Trace plots of four chains, with a good step and with one that is too small." say="A *trace plot* shows each run, or *chain*. Good chains cover the same band." slide="Always check that the chains agree"
def sample(X, y, sd=2.5, step=1.2):
    rng = np.random.default_rng(28)
    return np.array([metropolis(X, y, sd, step, 6000, rng)[1000:] for _ in range(4)])


chains, slow_chains = sample(X, y), sample(X, y, step=0.03)
runs = {"step 1.2": chains, "step 0.03": slow_chains}
fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.1), sharey=True)
for ax, (name, run) in zip(axes, runs.items(), strict=True):
    ax.plot(run[:, :, 1].T, lw=0.5)
    ax.set(xlabel="Draw", title=name.capitalize())
axes[0].set_ylabel("Slope")
plt.show()


# %% [markdown] say=["**R-hat** compares the spread of all the draws with the spread inside one part of a chain. It should be below 1.01<!-- given -->.", "The **effective sample size** (ESS) is the number of independent draws that would be as precise. It should be above 400."] slide="Two numbers check a sampler"
# These are *trace plots*. On the left, all four chains cover the same band. On the right, each has visited only part of it. A bad run gives no error message, so always check two numbers.
#
# - **R-hat** asks whether the chains agree. Cut each chain in half, and divide the SD of all the draws by the typical SD within a half. The ratio should be below 1.01<!-- given -->.
# - The **effective sample size** (ESS) is the number of independent draws that would give an equally precise mean. It should be above 400. Neighbouring draws are similar, so it is less than the number of draws. The mean's random error, called its *Monte Carlo error*, is $\text{SD}/\sqrt{\text{ESS}}$.
#
# To estimate that error, we cut the draws into 40 batches, whose means should be nearly independent.

# %% say="The slope, from 20,000 draws. The grid's mean is \u22122.28<!--= slope_mean -->. `error` estimates the mean's random error, but only in a run that passes." slide="The run with tiny steps fails both checks"
def checks(values):
    within = values.reshape(8, -1).var(axis=1, ddof=1).mean()
    error = values.reshape(40, -1).mean(axis=1).std(ddof=1) / np.sqrt(40)
    return {
        "mean": values.mean(),
        "error": error,
        "R-hat": np.sqrt(values.var() / within),
        "ESS": int(round(values.var() / error**2, -1)),
    }


checked = pd.DataFrame([checks(run[:, :, 1]) for run in runs.values()], index=runs)
checked.round(3)


# %% [markdown]
# The first run passes,<!--= checked["R-hat"].iloc[0] < 1.01 and checked["ESS"].iloc[0] > 400 --> and its mean agrees with the grid's, within the Monte Carlo error.<!--= abs(checked["mean"].iloc[0] - slope_mean) < checked["error"].iloc[0] --> The second fails both checks.<!--= checked["R-hat"].iloc[1] > 1.01 and checked["ESS"].iloc[1] < 400 --> Its mean is wrong by 10<!--= (checked["mean"].iloc[1] - slope_mean) / checked["error"].iloc[1] --> times its `error`, because its batches are not independent. So trust no number from a run that fails. Check every coefficient, and if one fails, change the step or run for longer.
#
# ## Any function of the draws
#
# In lesson 9, an interval for a function of the coefficients needed a gradient. Now we only compute the function for each draw. The results are draws from *its* posterior. Their 2.5% and 97.5% quantiles are the limits of a 95% **credible interval**. Given the model and the prior, the true value is in this interval with probability 95%. This does not promise 95% coverage in repeated studies. The limits have more Monte Carlo error than the mean, so their second decimal is rough.

# %% say="Compute each quantity for every draw. The middle 95% of the results is its **credible interval**." slide="Any function of the draws has an interval"
def summarise(quantities):
    table = pd.DataFrame(quantities)
    limits = {"lower": table.quantile(0.025), "upper": table.quantile(0.975)}
    return pd.DataFrame({"mean": table.mean(), **limits})


draws = chains.reshape(-1, 2)
risk = {degrees: expit(draws @ [1, (degrees - 70) / 10]) for degrees in [70, 53, 31]}
quantities = {f"risk at {degrees}°F": values for degrees, values in risk.items()}
quantities["difference, 53°F and 70°F"] = risk[53] - risk[70]
results = summarise(quantities)
results.round(2)

# %% [markdown]
# At 53°F, the coldest earlier launch, the risk is 0.88<!--= results.iloc[1, 0] -->, with an interval of 0.48 to 1.00<!--= results.iloc[1, 1:] -->. Our second question needs only a share of the draws: on such a day, the risk is above one half with probability 0.97<!--= (risk[53] > 0.5).mean() -->.
#
# At 31°F, maximum likelihood gives a risk of 0.9996<!--= expit(fit.params @ [1, -3.9]) -->, from the one best curve. The posterior mean is lower, 0.98<!--= mean_at_31 -->, because it averages over all the believable curves. This mean is the probability to give for a failure on one new flight. So compute the risk for each draw first, and average last.
#
# ## Does the model fit?
#
# R-hat checks the computation, and says nothing about the model. If the model is good, data simulated from it should look like the real data. So for each draw we simulate all 23 flights again, and compare. This is a **posterior predictive check**.
#
# The fit already matches simple features, such as counts of failures, and they usually pass even if the model is wrong. So aim the check at a term that may be missing. We try the square of $t$, and the pressure at which the joints were tested for leaks, centred and scaled. From each, a linear regression with weights $p(1 - p)$ removes the part that our model explains. We add up the rest, over the flights with a failure.

# %% say="Each row is a term that may be missing. `share below` is the share of simulations with a total below the real one. Near 0 or 1, it would show a fault." slide="Aim a predictive check at a missing term"
p = expit(draws @ X.T)
simulated = np.random.default_rng(280).random(p.shape) < p
variances = p.mean(axis=0) * (1 - p.mean(axis=0))
extra = {"t squared": flights["t"] ** 2, "pressure": (flights["pressure"] - 200) / 100}

predictive = pd.DataFrame()
for name, column in extra.items():
    rest = sm.WLS(column.to_numpy(), X, weights=variances).fit().resid
    predictive.loc[name, "real total"] = y @ rest
    predictive.loc[name, "share below"] = np.mean(simulated @ rest < y @ rest)
predictive.round(2)

# %% [markdown]
# A share below 0.025<!-- given --> or above 0.975<!-- given --> would show that the term is needed. Ours are 0.8 and 0.9<!--= predictive["share below"] -->, so both pass. To see how large each term could be, we add it to the model, with our usual prior.

# %% say="Each row is the extra coefficient in a larger model: a bend, or the pressure of the test for leaks. Both intervals include zero." show="columns mean, lower, upper" slide="Neither larger model is clearly better"
rivals = {name: sample(np.c_[X, x], y, step=1) for name, x in extra.items()}
for run in rivals.values():
    for found in map(checks, run.transpose(2, 0, 1)):
        assert found["R-hat"] < 1.01 and found["ESS"] > 400
added = summarise({name: run[:, :, 2].ravel() for name, run in rivals.items()})
added.round(1)

# %% [markdown]
# The `assert` line checks the sampler. Both intervals include zero,<!--= (added["lower"] < 0) & (added["upper"] > 0) --> so we keep the straight line. But they are wide, so the data exclude neither term. Would a bend matter?

# %% alt="Two panels of the risk against temperature, each with a mean curve and a band. With straight log-odds the band is narrow and high at 31 degrees. With a square added, it is similar among the flights but covers all risks at 31 degrees." caption="The posterior mean risk and its 95% pointwise credible band, under two models." say="Mean risk and 95% band. A posterior assumes that its model is right." slide="At 31\u00b0F, the narrow interval comes from the model"
temperatures = np.arange(31, 82)
powers = np.vander((temperatures - 70) / 10, 3, increasing=True)
models = {
    "Straight log-odds": draws,
    "With a square": rivals["t squared"].reshape(-1, 3),
}
bands = {}
fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.2), sharey=True)
for ax, (name, betas) in zip(axes, models.items(), strict=True):
    curves = expit(betas @ powers[:, : betas.shape[1]].T)
    bands[name] = band = summarise(curves).set_axis(temperatures)
    ax.fill_between(temperatures, band["lower"], band["upper"], alpha=0.25, lw=0)
    ax.plot(temperatures, band["mean"])
    plot_flights(ax)
    ax.set_title(name)
    ax.label_outer()
plt.show()


# %% [markdown] say=["The risk is almost certainly higher in the cold (probability 0.998<!--= negative -->).", "At 70\u00b0F it is 0.25 (0.08 to 0.47<!--= results.iloc[0] -->). At 53\u00b0F it is 0.88 (0.48 to 1.00<!--= results.iloc[1] -->).", "At 31\u00b0F it is probably very high, but the data cannot confirm the curve there."] slide="Report the prior, the checks and the limits"
# Between 53°F and 75°F the two models give similar risks.<!--= abs(bands["With a square"] - bands["Straight log-odds"]).loc[53:75, "mean"].max() < 0.1 --> At 31°F, the model with a square still has a mean risk of 0.9<!--= bands["With a square"].loc[31, "mean"] -->, but its interval covers almost everything from 0 to 1.<!--= bands["With a square"].loc[31, "lower"] < 0.05 --> So the narrow interval on the left comes from assuming a straight line. It needs our wide prior too: with a slope SD of 1, the lower limit is below one half.<!--= softmax(log_posterior(grid, X, y, [2.5, 1]))[grid @ [1, -3.9] < 0].sum() > 0.025 --> A posterior includes our doubt about the coefficients, but not about the model or the prior. A report could say:
#
# > We fitted a logistic regression on temperature, in tens of degrees from 70°F, with normal priors of mean 0 and SD 2.5<!-- given -->. Four chains agreed (R-hat below 1.01<!-- given -->, ESS above 400). At 70°F the mean risk of an O-ring failure, with its 95% credible interval, was 0.25 (0.08 to 0.47<!--= results.iloc[0] -->). At 53°F it was 0.88 (0.48 to 1.00<!--= results.iloc[1] -->). The slope was negative with probability 0.998<!--= negative -->, and wider priors gave the same conclusion. The risk at 31°F is probably very high, but no flight tests the model there.

# %% [markdown]
# ## Try it

# %% [markdown] answer=["It says that the log-odds at 0\u00b0F are near zero, which makes a steep slope unlikely.", "Her slope for ten degrees is \u22120.53<!--= her_slope -->, and ours is \u22122.28<!--= slope_mean -->."] tags=["exercise"]
# **1. The same number, another prior.** A colleague fits `failure ~ temperature`, in degrees and without subtracting 70. She keeps the SD of 2.5<!-- given --> for both coefficients. What does her prior for the intercept say? Will her answer be like ours?
#
# <details><summary>Answer</summary>
#
# Her intercept is the log-odds at 0°F. The data suggest about 15<!--= fit.params @ [1, -7] --> for it, which is 6<!--= fit.params @ [1, -7] / 2.5 --> prior SDs from zero. So her prior makes a steep slope very unlikely. We can find her posterior on our grid, by converting each point to her units.
#
# ```python
# hers = np.stack([grid @ [1, -7], grid[..., 1] / 10], axis=-1)
# in_degrees = np.c_[np.ones(23), flights["temperature"]]
# her_weights = softmax(log_posterior(hers, in_degrees, y))
# her_slope = her_weights.sum(axis=1) @ slopes
# print(f"slope for ten degrees: {her_slope:.2f}")
# ```
#
# Her slope for ten degrees is −0.53<!--= her_slope -->, and ours is −2.28<!--= slope_mean -->. Centre and scale the covariates before you choose a prior.
#
# </details>

# %% [markdown] answer=["The median is 65<!--= halfway[1] -->\u00b0F, with an interval of 53 to 69<!--= halfway[[0, 2]] -->\u00b0F.", "A few slopes are near zero, so a mean of this ratio is not reliable."] say="At what temperature is the risk one half? Give a credible interval. Why is the median better than the mean here?" tags=["exercise"]
# **2. A ratio of coefficients.** At what temperature is the risk one half? Use `draws` to give an estimate and a 95% credible interval. Why is the median better than the mean here?
#
# <details><summary>Answer</summary>
#
# The log-odds are zero at $t = -\beta_0/\beta_1$.
#
# ```python
# halfway = np.quantile(70 - 10 * draws[:, 0] / draws[:, 1], [0.025, 0.5, 0.975])
# print(halfway.round())
# ```
#
# The median is 65<!--= halfway[1] -->°F, with an interval of 53 to 69<!--= halfway[[0, 2]] -->°F. A few draws have a slope near zero, and give huge values of either sign. They can move the mean a long way, but they hardly change the quantiles.
#
# </details>

# %% [markdown] answer=["For each draw, compute the chance. The average is 0.10<!--= no_failure -->.", "The mean risk alone gives 0.06<!--= too_sure -->, because it ignores our doubt about the risk."] say="Ten new flights will launch at 70\u00b0F. What is the probability that none has a failure?" tags=["exercise"]
# **3. Ten more flights.** Ten new flights will all launch at 70°F. What is the probability that none has an O-ring failure? Compare your answer with the one that uses only the mean risk.
#
# <details><summary>Answer</summary>
#
# ```python
# no_failure = ((1 - risk[70]) ** 10).mean()
# too_sure = (1 - risk[70].mean()) ** 10
# print(f"{no_failure:.2f} and {too_sure:.2f}")
# ```
#
# The answer is 0.10<!--= no_failure -->. The mean risk alone gives 0.06<!--= too_sure -->, which is too small. All ten flights share one unknown risk, and if it is low, they can easily all be safe.
#
# </details>

# %% [markdown] say=["The peak of the posterior maximises $\\log L$ plus the log of the prior.", "A normal prior with SD $s$ is the ridge penalty, with strength $\\lambda = 1/s^2$.", "Firth's penalty is Jeffreys' prior, where $\\mathcal{I}$ is the information."] slide="Optional: a penalty is a prior"
# ## A penalty is a prior (optional)
#
# The peak of the posterior is called the **posterior mode**. It maximises $\log L + \log f(\beta)$, which is a penalised likelihood. So two penalties of this course are priors:
#
# $$\text{ridge: } \log f(\beta) = -\frac{\lambda}{2} \sum_j \beta_j^2, \qquad \text{Firth: } \log f(\beta) = \tfrac{1}{2} \log \det \mathcal{I} ,$$
#
# apart from constants. The ridge penalty of [lesson 14](14_prediction.ipynb) is a normal prior with SD $s$, where $\lambda = 1/s^2$. Ridge usually leaves the intercept free, but here we penalise it too. Firth's penalty, from the information $\mathcal{I}$, is known as **Jeffreys' prior**. statsmodels calls its penalty `alpha`, which is $\lambda/N$.

# %% say="The peak of each posterior is the estimate from the matching penalty." slide="The posterior modes are the penalised estimates"
def log_jeffreys_posterior(beta):
    p = expit(X @ beta)
    information = (X.T * p * (1 - p)) @ X
    return log_posterior(beta, X, y, np.inf) + np.linalg.slogdet(information)[1] / 2


modes = {
    "normal prior": optimize.minimize(lambda b: -log_posterior(b, X, y), [0, 0]).x,
    "ridge": fit.model.fit_regularized(alpha=1 / 2.5**2 / 23, L1_wt=0).params,
    "Jeffreys' prior": optimize.minimize(
        lambda b: -log_jeffreys_posterior(b), [0, 0]
    ).x,
    "Firth": firth("failure ~ t", flights).params,
}
modes = pd.DataFrame(modes, index=fit.params.index).T
modes.round(2)

# %% [markdown]
# Each pair agrees.<!--= np.allclose(modes.iloc[[0, 2]], modes.iloc[[1, 3]], atol=1e-3) --> With the normal prior, the slope's mode is −1.96<!--= modes.loc["normal prior", "t"] -->, but its mean was −2.28<!--= slope_mean -->. The prior pulls the peak towards zero, and the posterior's long left tail pulls the mean back.
#
# ## Separation (optional)
#
# Suppose that we replace temperature by an indicator of a launch below 65°F. All 4<!--= y[flights["temperature"] < 65].sum() --> such flights had a failure, so the data are separated. The likelihood keeps rising as the indicator's coefficient grows.
#
# A completely flat prior has infinite total area, and is called *improper*. Under separation, the posterior is then improper too, so it gives no probabilities. A **proper prior**, whose area is 1, always gives a proper posterior. Does it matter which?

# %% say="The coefficient for \"below 65\u00b0F\", where every flight had a failure. The posterior exists, but its upper limit follows the prior's SD." slide="Under separation, the prior sets the upper limit"
cold = np.c_[np.ones(23), flights["temperature"] < 65]
jumps = np.arange(-5, 120, 0.1)
wide_grid = np.stack(np.meshgrid(np.arange(-7, 3, 0.2), jumps), axis=-1)
separated = pd.DataFrame(columns=["lower", "median", "upper"], dtype=float)
for sd in [2.5, 10, 25]:
    shares = softmax(log_posterior(wide_grid, cold, y, [2.5, sd])).sum(axis=1)
    limits = np.interp([0.025, 0.5, 0.975], shares.cumsum(), jumps + 0.05)
    separated.loc[f"prior SD {sd}"] = limits
separated.round(1)

# %% [markdown]
# Every prior gives a positive lower limit, because the data are evidence against small values. But the upper limit goes from 7 to 57<!--= separated["upper"].iloc[[0, 2]] -->. The data cannot tell a large coefficient from a huge one, so there the posterior only repeats the prior. A wider prior is not safer: a median log odds ratio of 19<!--= separated["median"].iloc[2] --> makes a failure almost certain, after only four flights. Use a prior that you can defend, and say that the size of the effect depends on it.
#
# This model has a lower deviance than the straight line.<!--= sm.GLM(y, cold, sm.families.Binomial()).fit().deviance < fit.deviance --> But we chose 65°F after we saw the data, so that comparison is not fair.

# %% [markdown] say="Bambi chooses its own steps, and its summary gives R-hat and the ESS. It is not part of the course's installation." show="code" slide="For real work, use a library"
# ## The same model in Bambi (optional)
#
# Our sampler is slow with many coefficients, or strongly correlated ones. Libraries use a better one, which follows the gradient of the posterior and chooses its own steps. In Python, Bambi accepts a formula. The course does not install it, so use `pip install bambi` in a separate environment, with Python 3.12<!-- given --> or later.
#
# ```py
# import arviz as az
# import bambi as bmb
# import pandas as pd
#
# flights = pd.read_csv("data/challenger.csv").eval("t = (temperature - 70) / 10")
# normal = bmb.Prior("Normal", mu=0, sigma=2.5)
# model = bmb.Model("failure ~ t", flights, family="bernoulli",
#                   priors={"Intercept": normal, "t": normal}, center_predictors=False)
# print(az.summary(model.fit(chains=4, cores=1, random_seed=28)))
# ```
#
# The summary gives improved versions of R-hat and the ESS. By default, Bambi puts the intercept's prior at the mean of the covariates, and `center_predictors=False` turns that off. Do not trust a run that warns of *divergences*, which are steps that failed.

# %% [markdown] say="`stan_glm` samples, and `posterior_epred` gives the risk for each draw." show="code" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# library(rstanarm)  # install.packages("rstanarm")
# flights <- transform(read.csv("data/challenger.csv"), t = (temperature - 70) / 10)
# fit <- stan_glm(failure ~ t, binomial, flights, seed = 28, refresh = 0,
#                 prior = normal(0, 2.5), prior_intercept = normal(0, 2.5))
# summary(fit, digits = 2)  # with Rhat, and the ESS as n_eff
# mean(as.matrix(fit)[, "t"] < 0)
# risk <- posterior_epred(fit, newdata = data.frame(t = c(0, -1.7, -3.9)))
# rbind(mean = colMeans(risk), apply(risk, 2, quantile, c(0.025, 0.975)))
# ```
#
# rstanarm puts the intercept's prior at the mean temperature, 69.6<!--= flights["temperature"].mean() -->°F. That changes the results very little.

# %% [markdown] say=["The posterior is proportional to prior times likelihood.", "Look at a prior on the probability scale, and try others.", "Compute for each draw first, and summarise last.", "Check the sampler. Then check the model for a missing term."] tags=["takeaways"]
# ## Take-aways
#
# - The posterior is proportional to the prior times the likelihood. It gives a probability for any statement about the coefficients.
# - Centre and scale the covariates, and look at what the prior says about probabilities. A very wide prior is a belief in extremes. Report your prior, and try others.
# - To get an interval for anything, compute it for each draw, and summarise last.
# - R-hat and the ESS check the sampler. To check the model, aim a predictive check at a term that may be missing, and fit the larger model. Nothing can check the model far beyond the data.
#
# **New terms.** *Prior, posterior:* the distribution of the coefficients before and after the data. *Bayes' rule:* the posterior is proportional to the prior times the likelihood. *Weakly informative:* excluding only extreme values. *Prior predictive check, posterior predictive check:* simulating from the prior or the posterior, to see what it predicts. *MCMC:* drawing from a posterior by a random walk, such as the *Metropolis algorithm*. *R-hat:* a measure of whether the chains agree. *Effective sample size:* the number of independent draws that would be as precise. *Credible interval:* a range with a stated posterior probability. The optional sections also define *posterior mode*, *Jeffreys' prior* and *proper prior*.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Gelman, Jakulin, Pittau and Su (2008), "A weakly informative default prior distribution for logistic and other regression models", *Annals of Applied Statistics* 2, 1360–1383. How to scale the covariates, and a prior with longer tails than ours.
# - Gabry, Simpson, Vehtari, Betancourt and Gelman (2019), "Visualization in Bayesian workflow", *Journal of the Royal Statistical Society A* 182, 389–402. Pictures that check each stage of one real analysis.
# - "Prior distributions for rstanarm models", a guide that comes with the R package rstanarm. What its default priors are, and how to change them.

# %% [markdown]
# Practise with [homework 28](homework/hw28.ipynb), on a trial with very few men.
