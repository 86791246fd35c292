# %% [markdown] answer="Their coefficients agree. But one number is thirty times larger." say=["Collett reports a test of an insecticide on 240 moths.", "One assistant keeps a row for each moth: did it die?", "The other keeps a row for each of 12 batches: how many died?", "**Will they reach the same conclusions?**"] slide="Does it matter how we record the data?"
# # 2. Grouped data and Fisher scoring
#
# *Merge rows into counts, and find the estimates yourself with ten lines of weighted least squares.*
#
# Two assistants analyse the same experiment on an insecticide (an insect poison). One keeps a row for each of 240 moths, saying whether it died. The other keeps a row for each of twelve groups, or batches, saying how many died. Will they reach the same conclusions?
#
# For the coefficients they will. Yet one number will be thirty times larger for one of them. To see why, we write down both likelihoods, and then study the algorithm that maximises them. It is linear regression, repeated several times.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - merge rows into covariate patterns, and say why the estimates do not change;
# - fit a logistic regression, standard errors included, with NumPy alone;
# - fit grouped data in statsmodels, and say which results depend on the grouping.
#
# **You need:** the logit model and its likelihood ([lesson 1](01_logit_model.ipynb)), and least squares in matrix form.
#
# **Time:** about 50 minutes in class, or 100 minutes on your own.

# %%
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit

from course_lib import group, load, ungroup
from course_lib.figures import BLUE, GREY, ORANGE, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown]
# ## Covariate patterns
#
# Male (`sex` 0) and female (`sex` 1) tobacco budworm moths were given one of six doses of an insecticide, in micrograms (µg). Collett (1991) reports how many were dead or knocked down. We call both "killed". We begin with the first assistant's table, which `ungroup` rebuilds from the published counts.

# %% say="These five have the same sex and dose: one **covariate pattern**." slide="Ungrouped data have a row for each moth"
moths = ungroup(load("budworm"), "killed")
moths.head()

# %% [markdown]
# These are **ungrouped** data, with a row for each of the $N = 240$<!--= len(moths) --> moths. The model knows only a moth's sex and dose, so it must give these five the same probability. A combination of covariate values that occurs in the data is a **covariate pattern**. We can merge all the rows that share a pattern, and keep two counts: the number of trials $n_i$, and the number of successes $r_i$.

# %% say="These are the six patterns of males, with $r$ killed out of $n$." show="rows 1-6" slide="Grouped data have a row for each pattern"
patterns = moths.groupby(["sex", "dose"])["killed"]
batches = patterns.agg(r="sum", n="size").reset_index()
batches

# %% [markdown]
# These are **grouped** data, with $m = 12$<!--= len(batches) --> patterns. The library's `group(moths, "killed", ["sex", "dose"])` does the same job. We have lost only the order of the moths within a batch.
#
# Rows merge only when *every* covariate in the model agrees. In a designed experiment that is common, but in an observational study it may be rare.

# %% [markdown] tags=["checkpoint"]
# **Count the patterns.** A study of 500 patients records recovery (yes or no). Its model has two covariates: sex, with two levels, and hospital, with three. Every combination occurs. How many covariate patterns are there?
#
# - [=] 6
#   Each of the two sexes occurs in each of the three hospitals.
# - [!] 5
#   That adds the levels. A pattern is a combination, so multiply them.
# - [!] 12
#   That counts recovery too. A pattern is made of covariates only.
# - [!] 500
#   That is the number of patients. Those with the same covariates share a pattern.
# - [!] 2
#   That is the number of covariates. Count the combinations of their levels.

# %% [markdown]
# Here are the births of lesson 1.

# %% say="One continuous covariate leaves 189<!--= len(births) --> births almost ungrouped." slide="Rows merge only when every covariate agrees"
births = load("birthwt")
for covariates in [["smoke"], ["smoke", "race"], ["smoke", "race", "lwt"]]:
    print(f"{len(group(births, 'low', covariates)):3} patterns of {covariates}")


# %% [markdown]
# The 189<!--= len(births) --> births fall into 6<!--= len(group(births, "low", ["smoke", "race"])) --> patterns of smoking and race. Add the mother's weight and there are 132<!--= len(group(births, "low", ["smoke", "race", "lwt"])) -->, most of them a single birth.<!--= (group(births, "low", ["smoke", "race", "lwt"])["n"] == 1).mean() > 0.5 --> One continuous covariate is usually enough to leave data almost ungrouped.

# %% [markdown] say=["The log-odds of being killed are linear in sex and log dose.", "The **design matrix** $\\mathbf{X}$ has three columns: ones, sex and log dose.", "With coefficients $\\beta$, the linear predictors are $\\eta = \\mathbf{X}\\beta$."] slide="Both assistants fit the same model"
# ## Two likelihoods with one peak
#
# Our model makes the log-odds of being killed linear in sex and the log of the dose. ([Lesson 5](05_budworm.ipynb) will explain the log.) Put a column of ones and the two covariates into the **design matrix** $\mathbf{X}$, with a row for each pattern. Then the linear predictors are $\eta = \mathbf{X}\beta$.

# %% [markdown] say="$L$ is the likelihood. In pattern $i$ of $m$, each of $n_i$ moths has risk $p_i$, and $r_i$ are killed." slide="The first assistant adds a term for each moth"
# The first assistant computes the log-likelihood as in lesson 1, adding $\log p$ for each moth that was killed and $\log(1 - p)$ for each that was not. Pattern $i$ has $r_i$ of the first kind and $n_i - r_i$ of the second, so her sum is
#
# $$\begin{aligned} \log L_{\text{ungrouped}} = \sum_{i=1}^{m} \big\{ & r_i \log p_i \\ & + (n_i - r_i) \log(1 - p_i) \big\} . \end{aligned}$$

# %% [markdown] say="The extra term has no $\\beta$ in it. What does it do to the peak?" slide="The second has binomial counts, which add a constant"
# The second assistant knows how many died but not which. There are $\binom{n_i}{r_i}$ ways to choose those that died, all equally probable, so the probability of his count is that many times larger. This is the **binomial distribution**:
#
# $$P(r_i) = \binom{n_i}{r_i}\, p_i^{\,r_i} (1 - p_i)^{n_i - r_i} .$$
#
# Such a count has mean $n_i p_i$ and variance $n_i p_i (1 - p_i)$. Take logs and add over the patterns. His log-likelihood is hers plus one more term:
#
# $$\log L_{\text{grouped}} = \log L_{\text{ungrouped}} + \sum_{i=1}^{m} \log\binom{n_i}{r_i} .$$
#
# That term has no $\beta$ in it. To see why that matters, we compute each log-likelihood from its own table.

# %% [markdown] tags=["checkpoint"]
# **Add a constant.** We plot a log-likelihood against a coefficient. Then we add the same number to the log-likelihood at every value of the coefficient. What happens to the peak, which gives the estimate?
#
# - [ ] It moves to a larger coefficient.
#   The number is added to the height of the curve, and not to the coefficient.
# - [ ] It stays in place, but becomes sharper.
#   Every point rises by the same amount. Does that change the shape?
# - [x] It stays in place, and is just as sharp.
#   The whole curve moves up, and keeps its shape. So the estimate does not change.

# %%
def design(table):
    return np.column_stack([np.ones(len(table)), table["sex"], np.log(table["dose"])])


X, r, n = design(batches), batches["r"].to_numpy(), batches["n"].to_numpy()


def ungrouped_log_likelihood(beta):
    return stats.bernoulli.logpmf(moths["killed"], expit(design(moths) @ beta)).sum()


def grouped_log_likelihood(beta):
    return stats.binom.logpmf(r, n, expit(X @ beta)).sum()


# %% [markdown]
# SciPy's `logpmf` is the log of the probability of an outcome, and `bernoulli` is its name for a single trial. We cannot plot against three coefficients at once, so we fix the first two at rough values and vary the third.

# %% alt="Two log-likelihood curves against the coefficient of log dose. They have the same shape, and the grouped one is a constant distance higher. A dotted vertical line passes through both peaks." caption="Grouping lifts the log-likelihood without moving its peak." say="Both assistants get the same estimates." slide="Adding a constant does not move the peak"
slopes = np.linspace(0.6, 2.4, 91)
upper = np.array([grouped_log_likelihood([-2, -1, slope]) for slope in slopes])
lower = np.array([ungrouped_log_likelihood([-2, -1, slope]) for slope in slopes])

fig, ax = plt.subplots()
ax.plot(slopes, upper, label="grouped")
ax.plot(slopes, lower, "--", label="ungrouped")
ax.axvline(slopes[upper.argmax()], color=GREY, ls=":")
ax.set(xlabel="Coefficient of log dose", ylabel="Log-likelihood")
ax.legend(loc=(0.5, 0.52))
plt.show()


# %% [markdown]
# The gap is 88.19<!--= (upper - lower).mean() --> everywhere.<!--= np.ptp(upper - lower) < 1e-9 --> Adding a constant does not move the peak, so both assistants get the same estimates. We can use the shorter table.

# %% [markdown] say=["$r - np$ is the observed counts minus the expected counts.", "At the peak the score is zero."] slide="The slope of the log-likelihood is the score"
# ## Climbing to the peak
#
# The search in lesson 1 simply tried many values. We can be much faster if we use the slope of the log-likelihood, and its curvature: how fast the slope changes.
#
# **The slope.** Since $1 - p = 1/(1 + e^{\eta})$ and $p$ is $e^{\eta}$ times that, pattern $i$ contributes $r_i \eta_i - n_i \log(1 + e^{\eta_i})$ to the log-likelihood. Its derivative with respect to $\eta_i$ is $r_i - n_i p_i$, the observed count minus the expected one. By the chain rule, the derivatives with respect to the coefficients form the vector
#
# $$\mathbf{X}^\top (r - np),$$
#
# where $np$ has entries $n_i p_i$. This gradient is called the **score**, and at the peak it is zero. Least squares has the same condition: the residuals must be orthogonal to every column of $\mathbf{X}$. But here $p$ is a curved function of $\beta$, so we cannot solve the equations directly.

# %% [markdown] tags=["checkpoint"]
# **Which way is up?** A batch of 20 moths has 9 killed. The current fit gives each a probability of 0.3<!-- given -->. What is the slope of the batch's log-likelihood, with respect to its log-odds?
#
# - [=] 3.0<!--= 9 - 20 * 0.3 -->
#   It is the observed count minus the expected count, $9 - 6$. It is positive, so higher log-odds would fit better.
# - [!] −3.0<!--= 20 * 0.3 - 9 -->
#   That is expected minus observed. More died than the fit expects, so should the log-odds go up or down?
# - [!] 6.0<!--= 20 * 0.3 -->
#   That is the expected count. Subtract it from the observed count.
# - [!] 8.7<!--= 9 - 0.3 -->
#   That subtracts a probability from a count. The expected count is $n$ times $p$.
# - [!] 0.15<!--= 9 / 20 - 0.3 -->
#   That is the difference of the proportions. The slope is a difference of counts.

# %% [markdown] say=["$\\mathbf{W}$ is diagonal, with weights $w_i = n_i p_i (1 - p_i)$.", "They are positive, so there is at most one peak."] slide="The curvature is the Fisher information"
# **The curvature.** The logistic function has derivative $p(1 - p)$. So differentiating again, and changing the sign, gives the matrix
#
# $$\mathcal{I} = \mathbf{X}^\top \mathbf{W} \mathbf{X},$$
#
# where $\mathbf{W}$ is diagonal with entries $w_i = n_i p_i (1 - p_i)$. This is the **Fisher information**. The weights are positive, so the log-likelihood curves downwards everywhere, and has at most one peak. (We assume that no column of $\mathbf{X}$ is a combination of the others.)

# %% [markdown] tags=["checkpoint"]
# **The weight of a batch.** A batch has 20 moths, and the fit gives each a probability of 0.9<!-- given --> of being killed. What is its weight in the Fisher information? Use a calculator, or one line of code.
#
# - [=] 1.80<!--= 20 * 0.9 * 0.1 -->
#   The weight is $np(1 - p)$. At a probability of one half it would be 5, so this batch counts for less.
# - [!] 0.09<!--= 0.9 * 0.1 -->
#   That is for one moth. Multiply by the number in the batch.
# - [!] 18.00<!--= 20 * 0.9 -->
#   That is the mean of the count. The weight is its variance.
# - [!] 1.34<!--= np.sqrt(1.8) -->
#   That is the standard deviation of the count. The weight is its variance.
# - [!] 0.56<!--= 1 / 1.8 -->
#   That is one over the weight.
#
# <details><summary>In code</summary>
#
# In code, that is `20 * 0.9 * (1 - 0.9)`.
#
# </details>

# %% [markdown] say=["The step is the slope divided by the curvature.", "The log-likelihood is not exactly a parabola, so we repeat."] slide="Fisher scoring jumps to the top of a parabola"
# **The step.** Pretend that the curvature stays as it is here. Then the log-likelihood is a parabola, and its top lies at a distance of slope divided by curvature:
#
# $$\beta_{\text{new}} = \beta + \mathcal{I}^{-1} \mathbf{X}^\top (r - np) .$$
#
# It is not exactly a parabola, so we miss the peak, and step again. This is **Fisher scoring**. For the logit model it is the same as **Newton's method**. From a sensible start it usually reaches the peak, or **converges**, quickly. From a poor start a step can go much too far.

# %% [markdown] say=["The **working response** $z$ is the fit plus the residual, in log-odds.", "Update $z$ and $w$, and repeat: **iteratively reweighted least squares** (IRLS)."] slide="Each step is a weighted regression"
# ### Each step is a regression
#
# Write the old $\beta$ as $\mathcal{I}^{-1}\mathbf{X}^\top\mathbf{W}\eta$ and collect the terms. The step becomes
#
# $$\begin{aligned} \beta_{\text{new}} &= (\mathbf{X}^\top \mathbf{W} \mathbf{X})^{-1} \mathbf{X}^\top \mathbf{W} z, \\ z_i &= \eta_i + \frac{r_i - n_i p_i}{w_i} . \end{aligned}$$
#
# Without the $\mathbf{W}$ this would be the least-squares regression of $z$ on $\mathbf{X}$. With $\mathbf{W}$ it is **weighted least squares**, which multiplies each squared residual by $w_i$ so that precise points matter more.
#
# The **working response** $z_i$ approximates the observed proportion on the log-odds scale. It is the current fit, plus the residual converted to log-odds. Its variance is about $1/w_i$, which is why these are the right weights. Both $z$ and $w$ change with each new fit, and so the method's other name is **iteratively reweighted least squares**, or **IRLS**. [Lesson 20](20_counts.ipynb) will use it for counts too.

# %% say="Each pass computes $p$, $w$ and $z$, and then solves one weighted regression." show="code; rows 1-11" slide="The whole algorithm is a short loop"
def irls(X, r, n):
    path = [np.zeros(X.shape[1])]
    for _ in range(25):
        eta = X @ path[-1]
        p = expit(eta)
        w = n * p * (1 - p)
        z = eta + (r - n * p) / w
        XtW = X.T * w
        path.append(np.linalg.solve(XtW @ X, XtW @ z))
        if np.abs(path[-1] - path[-2]).max() < 1e-6:
            return np.array(path)
    raise RuntimeError("The estimates were still moving after 25 steps.")


# %% [markdown]
# We start with every coefficient at zero, which gives each moth a probability of one half, and stop when a step changes almost nothing. The product `X.T * w` is $\mathbf{X}^\top\mathbf{W}$, without building a matrix that is mostly zeros. The function keeps every step, so that we can print them.

# %% say="Near the top, the correct decimals roughly double at each step." show="digits 4" slide="The first step does most of the work"
path = irls(X, r, n)
trace = pd.DataFrame(path, columns=["intercept", "sex", "log dose"])
trace["log L"] = [grouped_log_likelihood(beta) for beta in path]
trace.rename_axis("step").round(6)

# %% [markdown]
# The first step does most of the work, raising $\log L$ from −78.2 to −22.7<!--= trace["log L"][:2] -->. Near the peak the parabola is an excellent approximation, and the number of correct decimals roughly doubles each time. Step 6<!--= len(path) - 1 --> only confirms that we have arrived. (Some data have no peak, so we allow only 25 steps. [Lesson 13](13_separation.ipynb) will explain.)
#
# Now take the steps one at a time. On the left is the regression that the step solves, with the area of each point showing its weight. On the right are the curves that result. Which batches lose weight as you go, and why?

# %% alt="Two panels for the first step. On the left, equally sized working responses for each sex lie around two parallel lines against dose on a log scale. On the right, the resulting probability curves are a little too flat for the observed proportions." answer="Those in which nearly all live or nearly all die." caption="The first step of IRLS, where the slider starts. All twelve weights are still equal." slide="Area shows weight. Which batches lose weight?"
SEXES = [(0, "males", BLUE, "o", "-"), (1, "females", ORANGE, "s", "--")]


def draw_step(step):
    eta = X @ path[step - 1]
    w = n * expit(eta) * (1 - expit(eta))
    z = eta + (r - n * expit(eta)) / w
    dose, grid = batches["dose"], np.geomspace(1, 32, 50)
    fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.4))
    for sex, label, colour, marker, dashes in SEXES:
        rows = batches["sex"] == sex
        line = design(pd.DataFrame({"sex": sex, "dose": grid})) @ path[step]
        left.scatter(
            dose[rows], z[rows], 16 * w[rows], colour, marker=marker, alpha=0.7
        )
        left.plot(grid, line, dashes, color=colour)
        right.plot(dose[rows], (r / n)[rows], marker, color=colour, label=label)
        right.plot(grid, expit(line), dashes, color=colour)
    for ax in (left, right):
        ax.set(xscale="log", xlabel="Dose (µg, log scale)")
        ax.set_xticks(dose[:6], labels=dose[:6])
        ax.minorticks_off()
    left.set(ylabel="Working response (log-odds)", ylim=(-5, 5))
    right.set(ylabel="Proportion killed", ylim=(-0.05, 1.05))
    right.legend(loc="lower right")
    fig.suptitle(f"Step {step}: log L = {trace['log L'][step]:.3f}")


explore(draw_step, step=widgets.IntSlider(1, min=1, max=len(path) - 1))

# %% [markdown]
# The batches at the extremes lose weight. When nearly all live, or nearly all die, a single moth makes a large difference to the log-odds. So such a batch estimates them imprecisely. Among batches of one size, those near one half are the most precise.
#
# ### Standard errors from the curvature
#
# If the peak is sharp, slightly different coefficients explain the data much worse, and we can reject them. If it is flat, we cannot. So more curvature means less uncertainty, which explains the name "information". The **covariance matrix** of the estimates holds their variances on its diagonal, and the covariance of each pair elsewhere. In large samples it is the inverse of the information at the peak, $\mathbf{V} = \mathcal{I}^{-1}$, and the standard errors are the square roots of its diagonal.

# %% say="The covariance matrix of the estimates is $\\mathbf{V} = \\mathcal{I}^{-1}$." show="code" slide="A sharp peak means small standard errors"
beta_hat = path[-1]
p_hat = expit(X @ beta_hat)
information = (X.T * n * p_hat * (1 - p_hat)) @ X
se = np.sqrt(np.diag(np.linalg.inv(information)))

# %% [markdown]
# Compare $\sigma^2(\mathbf{X}^\top\mathbf{X})^{-1}$ in linear regression. There is no $\sigma^2$ to estimate here, because the mean of a binomial count fixes its variance.

# %% [markdown] tags=["checkpoint"]
# **From curvature to uncertainty.** A model has only one coefficient. At the peak, its Fisher information is 25. What is the coefficient's standard error?
#
# - [=] 0.20<!--= 25**-0.5 -->
#   The variance is $1/25$, and the standard error is its square root.
# - [!] 0.04<!--= 1 / 25 -->
#   That is the variance. Take its square root.
# - [!] 5.00<!--= 25**0.5 -->
#   More information means a *smaller* error. Take one over the information first.

# %% [markdown]
# ## With statsmodels
#
# Ungrouped data are fitted as in lesson 1. For grouped data the left side of the formula names two columns: the successes, and then the *failures*. Inside `I()`, the minus sign means subtraction. Elsewhere in a formula it means "leave this term out".

# %% say="For counts, the response is `r + I(n - r)`: successes, then *failures*." show="digits 3" slide="By hand, grouped or ungrouped: all three agree"
grouped = smf.glm(
    "r + I(n - r) ~ sex + np.log(dose)", batches, family=sm.families.Binomial()
).fit()
ungrouped = smf.glm(
    "killed ~ sex + np.log(dose)", moths, family=sm.families.Binomial()
).fit()

estimates = {"hand": beta_hat, "grouped": grouped.params, "ungrouped": ungrouped.params}
errors = {"hand": se, "grouped": grouped.bse, "ungrouped": ungrouped.bse}
both = {"estimate": pd.DataFrame(estimates), "se": pd.DataFrame(errors)}
pd.concat(both, axis=1).round(4)

# %% [markdown]
# All three agree. Doubling the dose multiplies the odds of being killed by 2.90<!--= 2 ** beta_hat[2] -->, and at any one dose a female's odds are 0.33<!--= np.exp(beta_hat[1]) --> times a male's. The standard errors agree because adding a constant does not change the curvature. Twelve rows hold as much information as 240, since each row records its number of moths.
#
# When you already have a design matrix, `sm.GLM` fits it with no formula, which is quicker inside a loop. It takes the response first, again as successes and failures. It adds no intercept, so the matrix needs a column of ones, which `sm.add_constant` can add.

# %%
counts = np.column_stack([r, n - r])
from_arrays = sm.GLM(counts, X, family=sm.families.Binomial()).fit()
print(from_arrays.params.round(4))

# %% [markdown]
# These are the same estimates once more.<!--= np.allclose(from_arrays.params, beta_hat) --> A model fitted by formula keeps its design matrix, here as `grouped.model.exog`.

# %% [markdown] tags=["checkpoint"]
# **Write the response.** A table has a row for each tray of seeds. `sown` counts all the seeds, and `grew` counts those that grew. Which formula models the probability of growing?
#
# - [ ] `grew + sown ~ water`
#   The second column must be the failures. This would count every seed that grew as a failure too.
# - [x] `grew + I(sown - grew) ~ water`
#   The successes come first and the failures second. `I()` makes the minus sign subtract.
# - [ ] `I(sown - grew) + grew ~ water`
#   The first column is taken as the successes. This models *not* growing.
# - [ ] `grew + (sown - grew) ~ water`
#   Outside `I()`, a minus sign leaves a term out. It does not subtract.

# %% [markdown]
# ## Same estimates, different deviance
#
# The number that differs is the **deviance**. It measures lack of fit, like the residual sum of squares in linear regression. Take the log-likelihood of a perfect fit, subtract the model's, and double the result. Its degrees of freedom (df) are the number of rows minus the number of coefficients.

# %% answer=["A perfect fit matches every *row*.", "That is each batch's proportion, or each moth's outcome."] say="It is the distance from a perfect fit (df: rows minus coefficients). Why two answers?" show="digits 1" slide="The deviance is the number that differs"
for name, fit in [("grouped", grouped), ("ungrouped", ungrouped)]:
    print(f"{name:9}  log L = {fit.llf:8.3f}", end="   ")
    print(f"deviance = {fit.deviance:7.3f} on {fit.df_resid:3.0f} df")

# %% [markdown]
# The deviance is 6.757 on 9<!--= grouped.deviance, grouped.df_resid --> df for one assistant and 213.24 on 237<!--= ungrouped.deviance, ungrouped.df_resid --> for the other. The model is the same, but the meaning of "perfect" is not. A perfect fit matches every *row*. For the grouped table it must match only the proportion killed in each batch. For the ungrouped table it must predict each moth's outcome, although moths with the same treatment had different outcomes. [Lesson 4](04_deviance.ipynb) will show that only the grouped deviance can test the model, and only with large enough batches.

# %% [markdown] tags=["checkpoint"]
# **Two deviances.** Two models are fitted to the same moths. Model A has a deviance of 11, on a table with 12 rows. Model B has a deviance of 4, on a table that merges them into 6 rows. Which fits better?
#
# - [ ] B, since its deviance is smaller
#   Each deviance is a distance from a perfect fit to its own rows. Are the two perfect fits the same?
# - [ ] B, since its deviance for each row is smaller
#   Dividing by the rows does not help. Merging may have hidden the very differences that B misses.
# - [ ] A, since it has more rows
#   Both tables hold the same moths. More rows do not make a model fit better.
# - [x] These numbers cannot tell us.
#   The two deviances measure from different perfect fits. Fit both models to the same rows, and compare again.

# %% [markdown] answer="No. Merging the sexes removed the evidence that they differ." say=["Does sex matter? Drop it, and regroup by dose alone.", "The deviance falls from 6.76 to 1.83<!--= grouped.deviance, dose_only['by dose'].deviance -->. Is that a better model?"] tags=["trap"]
# ### Trap: comparing deviances across groupings
#
# Suppose that you wonder whether sex matters. You drop it from the model, regroup by dose alone, and look at the deviance.

# %% say="With sex it was 6.76<!--= grouped.deviance -->. Group once, and fit every model to that table." show="digits 2" slide="On the same rows, dropping sex is far worse"
pooled = group(moths, "killed", "dose")
dose_only = {}
for name, table in [("by dose", pooled), ("by sex and dose", batches)]:
    dose_only[name] = fit = smf.glm(
        "r + I(n - r) ~ np.log(dose)", table, family=sm.families.Binomial()
    ).fit()
    print(f"{name:16} deviance = {fit.deviance:6.3f} on {fit.df_resid:2.0f} df")

# %% [markdown]
# The deviance seems to have *improved*, from 6.757 to 1.832<!--= grouped.deviance, dose_only["by dose"].deviance -->. But merging the sexes has removed the evidence that they differ. On the original twelve rows the same model has a deviance of 16.984<!--= dose_only["by sex and dose"].deviance -->, which is far worse. Group once, on every covariate that any of your models will use, and fit them all to that one table.

# %% [markdown] say=["Name one `Binomial()`, and use it for two models.", "It remembers the trial counts of the last one.", "Our deviance of 6.76 becomes 67.57<!--= grouped.deviance, first.deviance -->, with no warning.", "**Give every model its own family.**"] tags=["trap"]
# ### Trap: sharing one family object
#
# We have typed `sm.families.Binomial()` again for each model, and you may want to create it once and reuse it. But the object remembers the trial counts of the last model that used it. Here a second model, with ten times the moths, changes the results of the first.

# %%
shared, formula = sm.families.Binomial(), "r + I(n - r) ~ sex + np.log(dose)"
first = smf.glm(formula, batches, family=shared).fit()
second = smf.glm(formula, batches.assign(r=10 * r, n=10 * n), family=shared).fit()
print(f"deviance of the first model: {first.deviance:.3f}")

# %% [markdown]
# That is 10<!--= first.deviance / grouped.deviance --> times the right answer, and there was no warning. Give every model its own family.
#
# ## Try it

# %% [markdown] answer=["The score is zero at the same place, so the estimates stay.", "Ten times the information divides the errors by $\\sqrt{10}$."] say="Imagine batches of 200, with the same proportions killed. What happens to the estimates and their standard errors?" tags=["exercise"]
# **1. Ten times the moths.** Imagine batches of 200, with exactly the same proportions killed. Use the formulas for the score and the information to say what happens to the estimates and their standard errors. Then check.
#
# Every count in a grouped table is made ten times as large. By what number is each standard error divided?
#
# - [=] 3.16<!--= se[0] / larger.bse.iloc[0] -->
#   That is the square root of ten.
# - [!] 10.00<!--= 10 -->
#   The *variance* is divided by ten. A standard error is its square root.
# - [!] 1.00<!--= 1 -->
#   The estimates stay the same, but the errors do not. What happens to the weights $np(1 - p)$?
# - [!] 0.32<!--= 10**-0.5 -->
#   The errors are *multiplied* by that. Give the number that divides them.
#
# <details><summary>Answer</summary>
#
# The score is multiplied by ten, so it is zero at the same place and the estimates do not move. The information is also multiplied by ten, so the standard errors are divided by $\sqrt{10} = 3.16$<!--= se[0] / larger.bse.iloc[0] -->.
#
# ```python
# tenfold = batches.assign(r=10 * r, n=10 * n)
# larger = smf.glm(formula, tenfold, family=sm.families.Binomial()).fit()
# print(pd.DataFrame({"estimate": larger.params, "se": larger.bse}).round(4))
# ```
#
# So the model needs counts, not only proportions.
#
# </details>

# %% [markdown] answer=["Their difference is the score, which is zero at the peak.", "They count the 111<!--= expected[0] --> moths killed, and the 46<!--= expected[1] --> females among them.", "Even a bad model gets the total right."] say="Why does `X.T @ r` equal `X.T @ (n * p_hat)`? What do the first two entries count?" tags=["exercise"]
# **2. What the fit gets exactly right.** Compute `X.T @ r` and `X.T @ (n * p_hat)`. Why are they equal, and what do the first two entries count?
#
# A logit model with an intercept expects, in total, exactly as many successes as there were. What does that show?
#
# - [ ] The model fits well.
#   Would a model with only an intercept get the total right too?
# - [x] Only that the fit has reached its peak
#   The score for the intercept is the observed total minus the expected total, and at the peak it is zero.
# - [ ] The model has too many coefficients.
#   One coefficient, the intercept, is enough to match the total.
#
# <details><summary>Answer</summary>
#
# ```python
# observed, expected = X.T @ r, X.T @ (n * p_hat)
# print(observed.round(2), expected.round(2))
# ```
#
# Their difference is the score, which is zero at the peak.<!--= np.allclose(observed, expected) --> The column of ones counts all the moths killed, 111<!--= expected[0] -->, and the column for sex counts the females killed, 46<!--= expected[1] -->. Any logit model with an intercept, fitted by maximum likelihood, reproduces the total number of successes, even if it fits badly. So this agreement is no evidence for the model.
#
# </details>

# %% [markdown] answer=["No: set every $n_i = 1$.", "Every steeper curve would be better, so IRLS would never converge."] say=["Does `irls` need changing for the ungrouped shuttle flights?", "What if only the flights below 65\u00b0F had had a failure?"] tags=["exercise"]
# **3. Other data.** Does `irls` need changing for ungrouped data? Try it on the shuttle flights of lesson 1. Then suppose that the flights below 65°F had been the only ones with a failure. What would the best curve look like, and what would IRLS do?
#
# Every flight below some temperature has a failure, and no other flight does. What does IRLS do with the slope?
#
# - [ ] It soon finds the slope, since the fit is perfect.
#   No S-shaped curve reaches 0 or 1. Could a steeper one always do a little better?
# - [ ] It sets the slope to zero, and stops at once.
#   A slope of zero says that temperature does not matter. Here it matters as much as it can.
# - [x] It makes the slope steeper at every step.
#   Each steeper curve has a higher likelihood, so there is no peak.
#
# <details><summary>Answer</summary>
#
# Ungrouped data are grouped data with every $n_i = 1$.
#
# ```python
# flights = load("challenger")
# columns = np.column_stack([np.ones(len(flights)), flights["temperature"]])
# shuttle = irls(columns, flights["failure"].to_numpy(), 1)[-1]
# print(shuttle.round(5))
# ```
#
# This gives 15.0429 and −0.23216<!--= shuttle -->, as before. In the imagined record one temperature separates the failures perfectly from the other flights. Every steeper curve then has a higher likelihood, so there is no best one. The slope grows at each step and the weights shrink to zero, until the function fails.
#
# </details>

# %% [markdown] say="In R, `cbind` joins the successes and the failures." show="code" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# batches <- read.csv("data/budworm.csv")
# grouped <- glm(cbind(r, n - r) ~ sex + log(dose), binomial, batches,
#                control = glm.control(trace = TRUE))
#
# moths <- batches[rep(1:12, batches$n), ]
# moths$killed <- sequence(batches$n) <= moths$r
# ungrouped <- glm(killed ~ sex + log(dose), binomial, moths)
# c(deviance(grouped), deviance(ungrouped))
# ```

# %% [markdown] say=["Merging rows changes neither estimates nor standard errors.", "The estimates come from repeated weighted least squares.", "In large samples, their covariance is the inverse information.", "Compare deviances only between fits to the same rows."] tags=["takeaways"]
# ## Take-aways
#
# - Rows merge only when every covariate agrees. Merging adds a constant to the log-likelihood, so the estimates and standard errors stay the same.
# - The estimates come from repeated weighted least squares, and in large samples their covariance is the inverse of the information.
# - The deviance does depend on the grouping. Compare deviances only between models fitted to the same rows.
#
# **New terms.** *Covariate pattern:* a combination of covariate values that occurs in the data. *Score:* the slope of the log-likelihood. *Fisher information:* its curvature, $\mathbf{X}^\top\mathbf{W}\mathbf{X}$. *Fisher scoring*, or *IRLS:* finding the peak by regressing the *working response* $z$ on the covariates, with weights that are updated at each step.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Hastie, Tibshirani and Friedman, *The Elements of Statistical Learning*, section 4.4.1<!-- given -->, "Fitting Logistic Regression Models". The same steps in matrix form, for ungrouped data and starting from Newton's method.
# - Green (1984), "Iteratively reweighted least squares for maximum likelihood estimation, and some robust and resistant alternatives", *Journal of the Royal Statistical Society B* 46, 149–192. Many other uses of the algorithm.
# - Marschner (2011), "glm2: Fitting generalized linear models with convergence problems", *The R Journal* 3(2), 12–15. What to do when the steps do not converge.

# %% [markdown]
# Lessons [3](03_kyphosis.ipynb) and [4](04_deviance.ipynb) build on this one, with a whole analysis and a closer look at the deviance. Practise with [homework 2](homework/hw02.ipynb).
