# %% [markdown] say=["De Backer and others (1998) compared two drugs in a randomised trial.", "The `toenail` data hold 1,908<!--= len(visits) --> visits by 294<!--= len(scores) --> patients.", "Is our sample size the visits, or the patients?"] slide="Does one drug heal toenails faster?"
# # 21. Clusters: when rows are not independent
#
# *Correct the standard errors for repeated measures with the sandwich, fit a GEE, and learn how many clusters they need.*
#
# Most of our models have assumed that the rows are independent. Often they are not. We see one patient many times, or test many pupils in one school. Rows that belong together in this way form a **cluster**. One person's visits are called **repeated measures**, or longitudinal data.
#
# A model's summary gives no warning of this. In this lesson one drug seems to work faster than another, until we remember that the 1,908<!--= len(visits) --> rows come from only 294<!--= len(scores) --> people.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - say when clusters make the usual standard errors too small, and when too large;
# - compute the sandwich covariance by hand, and correct its bias;
# - fit a GEE, and report probabilities from it;
# - judge whether a study has enough clusters.
#
# **You need:** the score and the information ([lesson 2](02_grouped_data.ipynb)), interactions ([lesson 6](06_submodels.ipynb)), Pearson residuals and leverage ([lesson 12](12_diagnostics.ipynb)) and standardisation ([lesson 18](18_effects.ipynb)).
#
# **Time:** about 50 minutes in class, or 100 minutes on your own.

# %%
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

from course_lib import load, odds_ratios, standardise, ungroup
from course_lib.figures import BLUE, GREEN, GREY, ORANGE, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown]
# ## The trial
#
# A fungal infection can separate a toenail from the skin below it. De Backer and others (1998) assigned 378<!-- given --> patients at random to twelve weeks of itraconazole or terbinafine. Visits were planned for weeks 0, 4, 8, 12, 24, 36 and 48. Our data, from the R package HSAUR3, hold 294<!--= len(scores) --> of the patients. Its help page does not say how they were chosen, so we must assume that the choice favoured neither drug.
#
# The response, `severe`, is 1 if the separation was moderate or severe. `time` is the real time of the visit, in months of four weeks.

# %% alt="Twelve rows of circles, one row for each patient and one circle for each visit. Severe visits mostly follow one another, and are commonest in the first months." caption="The records of the first twelve patients. A filled circle is a severe visit." say="A filled circle is a visit with a severe nail." slide="A patient's visit usually repeats the one before"
visits = load("toenail")
visits["severe"] = (visits["outcome"] == "moderate or severe").astype(int)
visits["terbinafine"] = (visits["treatment"] == "terbinafine").astype(int)

some = visits[visits["patient"].isin(visits["patient"].unique()[:12])]
fill = np.where(some["severe"], BLUE, "white")
fig, ax = plt.subplots()
ax.scatter(some["time"], some["patient"].astype(str), c=fill, edgecolors=BLUE)
ax.set(xlabel="Months since the first visit", ylabel="Patient")
plt.show()

# %% [markdown]
# Severe visits come together, and some patients missed visits. The trial randomised patients, not visits. The first visit came before any treatment, so the two groups should start at the same level. Does one improve faster?

# %% alt="The share of patients with a severe nail at seven visits, for two drugs. Both start at over a third and fall steeply for six months. Terbinafine ends a little lower." caption="The share of severe nails at each visit." slide="Both groups improve. Does one improve faster?"
DRUGS = [("itraconazole", BLUE, "o-"), ("terbinafine", ORANGE, "s--")]
shares = visits.groupby(["treatment", "visit"])[["time", "severe"]].mean()

fig, ax = plt.subplots()
for drug, colour, style in DRUGS:
    ax.plot("time", "severe", style, data=shares.loc[drug], color=colour, label=drug)
ax.set(xlabel="Months since the first visit", ylabel="Share severe", ylim=(0, 0.4))
ax.legend()
plt.show()

# %% [markdown]
# For a first model, give each drug a straight line on the log-odds scale. The interaction is then the difference between the two slopes. We start by ignoring the clusters, which is called a *naive* analysis.

# %% answer="That every row is a different person." say="The last row is the difference between the drugs' slopes. What does this fit assume?" slide="In a naive fit, terbinafine seems faster"
FORMULA, GAP = "severe ~ terbinafine * time", "terbinafine:time"
naive = smf.glm(FORMULA, visits, family=sm.families.Binomial()).fit()
pd.DataFrame({"estimate": naive.params, "se": naive.bse, "p": naive.pvalues}).round(4)

# %% [markdown]
# The log-odds fall faster on terbinafine, by 0.067<!--= -naive.params[GAP] --> a month ($p = 0.07$<!--= naive.pvalues[GAP] -->). But the standard error assumes that every row is a different person.
#
# ## How similar are one patient's visits?
#
# Put each patient's Pearson residuals in one row, with a column for each visit. If the visits were independent, the columns would be uncorrelated.

# %% say="Correlations between the residuals at the seven visits." slide="A patient's visits are far from independent"
visits["residual"] = naive.resid_pearson
correlations = visits.pivot(index="patient", columns="visit", values="residual").corr()
correlations.round(2)

# %% [markdown] say=["A cluster has $n$ responses $y$, with variance $v$ and **intraclass correlation** $\\rho$.", "Its mean is less precise, by the **design effect** $1 + (n - 1)\\rho$.", "A difference within it is more precise."] slide="Correlation can reduce or increase precision"
# The first two visits have a correlation of 0.87<!--= correlations.loc[1, 2] -->. Visits that are further apart are less correlated.
#
# What does that do to a standard error? Take a cluster of $n$ responses, each with variance $v$. Suppose that every pair has the same correlation $\rho$, called the **intraclass correlation** (ICC). The variance of their sum contains $n$ variances and $n(n - 1)$ covariances, so
#
# $$\operatorname{Var}(\bar y) = \frac{v}{n}\,\{1 + (n - 1)\rho\}, \qquad \operatorname{Var}(y_1 - y_2) = 2v\,(1 - \rho) .$$
#
# The factor $1 + (n - 1)\rho$ is the **design effect**. With seven visits and $\rho = 0.4$<!-- given --> it is 3.4<!--= 1 + 6 * 0.4 -->. So when we compare *between* patients, seven visits give about as much information as two independent ones. But the second variance gets smaller as $\rho$ grows. When we compare *within* a patient, the part that the two visits share cancels.
#
# So the usual standard errors can be too small or too large. No single multiplier, such as the $\sqrt{\hat\phi}$ of [lesson 12](12_diagnostics.ipynb), can correct them all.

# %% [markdown] say=["$\\mathbf{s}_c$ is the score of cluster $c$, one of $C$ independent clusters.", "Row $i$ has covariates $\\mathbf{x}_i$, response $y_i$ and fitted probability $\\hat p_i$. $\\mathbf{V}$ is the usual covariance."] show="formula 2, 3" slide="The sandwich measures the variance of the score"
# ## The sandwich by hand
#
# The estimates need no correction. They solve $\mathbf{X}^\top(y - p) = 0$. If the model for $p$ is right, each $y_i - p_i$ has mean zero, even when the rows are correlated. To find the variance of the estimates, imagine one step of Fisher scoring from the true $\beta$. It ends very near $\hat\beta$, so
#
# $$\hat\beta - \beta \approx \mathbf{V}\,\mathbf{X}^\top(y - p), \qquad \mathbf{V} = (\mathbf{X}^\top\mathbf{W}\mathbf{X})^{-1} .$$
#
# The error is $\mathbf{V}$ times the score. So if the score has covariance $\mathbf{M}$, the error has covariance $\mathbf{V}\mathbf{M}\mathbf{V}$. For independent rows $\mathbf{M} = \mathbf{X}^\top\mathbf{W}\mathbf{X}$, and the product is the usual $\mathbf{V}$. Only this last step needs independence.
#
# We can estimate $\mathbf{M}$ from the data instead. Split the score into one part for each of the $C$ clusters:
#
# $$\mathbf{s}_c = \sum_{i \text{ in cluster } c} \mathbf{x}_i\,(y_i - \hat p_i) .$$
#
# Different patients *are* independent, so the variances of these parts add up. Each part has mean zero, so its square estimates its variance:
#
# $$\mathbf{V}_{\text{sandwich}} = \mathbf{V} \left( \sum_{c=1}^{C} \mathbf{s}_c \mathbf{s}_c^\top \right) \mathbf{V} .$$
#
# This is the **sandwich covariance**: each $\mathbf{V}$ is a slice of "bread", and the sum is the "filling". Its standard errors are also called *cluster-robust*.

# %% say="Each row is one patient's score, $\\mathbf{s}_c$." slide="Add up the score within each patient"
X, y, p = naive.model.exog, visits["severe"].to_numpy(), naive.mu
by_row = pd.DataFrame(X * (y - p)[:, None], columns=naive.params.index)
scores = by_row.groupby(visits["patient"]).sum()
scores.head(3).round(3)

# %% [markdown]
# A patient who is worse than expected at many visits has a large total. Independent residuals would partly cancel. So the totals reflect the correlation, although we have no model for it.

# %% say="For the interaction, the p-value rises from 0.07 to 0.20<!--= naive.pvalues[GAP], p_sandwich -->." slide="Here the sandwich standard errors are larger"
V = np.linalg.inv((X.T * p * (1 - p)) @ X)
sandwich = V @ (scores.T @ scores).to_numpy() @ V
errors = pd.DataFrame({"naive": naive.bse, "sandwich": np.sqrt(np.diag(sandwich))})
errors["ratio"] = errors["sandwich"] / errors["naive"]
p_sandwich = 2 * stats.norm.sf(abs(naive.params[GAP]) / errors.loc[GAP, "sandwich"])
errors.round(4)

# %% [markdown]
# The interaction's p-value becomes 0.20<!--= p_sandwich -->. The ratio is largest, 1.61<!--= errors.loc["terbinafine", "ratio"] -->, for `terbinafine`, which compares different patients.<!--= errors["ratio"].idxmax() == "terbinafine" --> The slopes mostly compare visits within a patient, so why do their errors also grow? Our correlations are not all equal. Close visits nearly repeat each other, and distant visits share little that could cancel.
#
# `smf.gee` gives the same numbers. Its second argument names the clusters.

# %% say="This gives the same estimates, and our sandwich." show="code; rows 1" slide="In statsmodels, name the clusters"
independent = smf.gee(FORMULA, "patient", visits, family=sm.families.Binomial()).fit()
print("Same sandwich:", np.allclose(independent.cov_params(), sandwich))


# %% [markdown] say=["Leverage makes the plain sandwich too small, so fit with `cov_type='bias_reduced'`.", "It varies between samples, so use a $t$ distribution.", "Its df is $C$, minus the coefficients whose covariates are constant within clusters: here $294 - 2$."] slide="Always make two corrections to the sandwich"
# ## Two corrections
#
# The sandwich estimates a variance from only $C$ totals, even if there are many rows. That causes two problems.
#
# **First, it is too small on average.** Each cluster pulls the fit towards itself, which makes its residuals smaller. This is leverage. The **bias-reduced sandwich** of [lesson 12](12_diagnostics.ipynb) enlarges the residuals to correct for it. Ask for it with `cov_type="bias_reduced"`. (The option `cov_type="cluster"` of `smf.glm` only multiplies the plain sandwich by about $C/(C - 1)$, which is not enough.)
#
# **Second, it varies between samples,** so we use a $t$ distribution. Its degrees of freedom are $C$ minus the number of coefficients whose covariates are constant within clusters. Here those are the intercept and the drug, so we have $294 - 2 = 292$. Give that as `df=` to `odds_ratios`, `standardise` or `delta_band`.
#
# Make both corrections every time. With many similar clusters they change almost nothing. With few clusters, or with some very large ones, they matter greatly. Even then, each group that you compare needs at least six clusters, and no cluster should hold most of a group's rows. If you have fewer, report each cluster's own share, and draw conclusions only about those clusters.

# %% [markdown] say=["Cluster $c$ has covariates $\\mathbf{X}_c$, weights $\\mathbf{W}_c$ and residuals $y_c - p_c$.", "$\\mathbf{R}_c$ is a guess at its correlations. **Exchangeable** means all equal.", "If a covariate changes in a way that you did not plan, guess independence."] slide="GEE weights the rows by a working correlation"
# ## Using the correlation: GEE
#
# The estimates still give a seventh visit as much weight as a new patient. Better weights may make them more precise. Collect the rows of cluster $c$ in $\mathbf{X}_c$, $\mathbf{W}_c$, $y_c$ and $p_c$. Let $\mathbf{R}_c$ be a guess at their correlation matrix, called the **working correlation**. The **generalised estimating equations**, or **GEE**, are
#
# $$\sum_{c=1}^{C} \mathbf{X}_c^\top \mathbf{W}_c^{1/2}\, \mathbf{R}_c^{-1}\, \mathbf{W}_c^{-1/2} (y_c - p_c) = 0 .$$
#
# Read this from the right. Make Pearson residuals, give less weight to those that repeat each other, and set the sum to zero. The standard errors come from a sandwich. The default guess is *independence*, which gives the ordinary score. Another common guess is **exchangeable**: one correlation for every pair of rows in a cluster.
#
# A wrong guess causes no bias in large samples, on one condition. $\mathbf{R}_c^{-1}$ combines each row's residual with the covariates of the cluster's *other* rows, so these must be unrelated. This is the *Pepe–Anderson condition*. It holds for covariates that are constant within a cluster, and for planned times. It can fail for others: yesterday's air pollution may affect today's cough, or today's pain may change tomorrow's dose. With such covariates, use independence. Use it too if another guess does not converge.

# %% say="The estimated working correlation is 0.42<!--= rho -->. The interaction is still uncertain." slide="An exchangeable GEE gives a similar answer"
def exchangeable(formula):
    family, working = sm.families.Binomial(), sm.cov_struct.Exchangeable()
    model = smf.gee(formula, "patient", visits, family=family, cov_struct=working)
    return model.fit(cov_type="bias_reduced")


def t_tests(fit, df):
    p = 2 * stats.t.sf(abs(fit.tvalues), df)
    return pd.DataFrame({"estimate": fit.params, "se": fit.bse, "p": p})


lines = exchangeable(FORMULA)
rho = lines.cov_struct.dep_params
t_tests(lines, df=292).round(4)

# %% [markdown]
# The estimated correlation, `rho`, is 0.42<!--= rho -->. The interaction is no more precise than before, because the real correlations are far from equal.
#
# ## Reporting the trial
#
# The sandwich cannot correct a wrong model for $p$, and the curves in our figure become flat at the end. So we test a square of time. GEE has no likelihood, deviance or AIC, so we use a Wald test. Then `standardise` ([lesson 18](18_effects.ipynb)) gives each drug's risk at twelve months.

# %% say=["The data reject straight lines, so we add the square of time.", "These are the risks at twelve months, for whole groups: a **marginal model**.", "Terbinafine minus itraconazole is \u22124.6<!--= 100 * difference.iloc[0] --> points (95% interval \u221210.2 to 0.9<!--= 100 * difference.iloc[1:] -->)."] show="output 2; digits 3" slide="These data do not show which drug is better"
curves = exchangeable(FORMULA + " + I(time**2)")
p_square = t_tests(curves, df=292).loc["I(time ** 2)", "p"]
print(f"square of time: p = {p_square:.3f}")
risks = standardise(curves, "terbinafine", [0, 1], data=visits.assign(time=12), df=292)
difference = risks.difference.loc[1, ["estimate", "lower", "upper"]]
risks.table.round(3)

# %% [markdown]
# The data reject straight lines ($p = 0.001$<!--= p_square -->), so we report the curves. At twelve months, 8.9% of nails are severe on itraconazole and 4.3%<!--= risks.table["estimate"] --> on terbinafine. The difference is −4.6<!--= 100 * difference.iloc[0] --> percentage points, with a 95% interval from −10.2 to 0.9<!--= 100 * difference.iloc[1:] -->. Terbinafine may be much better, or slightly worse.
#
# These are shares of all patients, so this is a **marginal model**, also called population-averaged. ("Marginal" means averaged over people, as in [lesson 17](17_confounding.ipynb).) It does not say how fast one patient improves. [Lesson 22](22_random_effects.ipynb) asks that.
#
# GEE also assumes that missing a visit is unrelated to the state of the nail, then or earlier. If patients stopped coming when they recovered, our risks would be too high.

# %% [markdown] say=["With `r + I(n - r)`, it treats each row as one trial, and gives no warning.", "Use `ungroup` first.", "Also give `family=`, or it fits a linear regression."] tags=["trap"]
# ### Trap: `smf.gee` ignores the number of trials
#
# We write counts as `r + I(n - r)`. `smf.gee` accepts this, but it uses only the proportions, and gives no warning. So 1 case in 2 gets the same weight as 50 in 100. Use `ungroup` first, and give each model a new `Binomial()`. Here are the cattle of [lesson 12](12_diagnostics.ipynb), with herds as clusters.

# %% say="Cattle disease in 15<!--= cbpp['herd'].nunique() --> herds. Only the ungrouped fit counts every animal." slide="Counts give the wrong coefficients"
cbpp = load("cbpp")
animals = ungroup(cbpp, "case", r="incidence", n="size")
counts = "incidence + I(size - incidence) ~ C(period)"
wrong = smf.gee(counts, "herd", cbpp, family=sm.families.Binomial()).fit()
herds = smf.gee("case ~ C(period)", "herd", animals, family=sm.families.Binomial())
pd.DataFrame({"counts (wrong)": wrong.params, "ungrouped": herds.fit().params}).round(3)

# %% [markdown]
# For period 3, the counts give −1.055 instead of −1.301<!--= wrong.params.iloc[2], herds.fit().params.iloc[2] -->. Also remember `family=`. Without it, `smf.gee` fits a linear regression, again with no warning.

# %% [markdown]
# ## Few clusters (optional)
#
# The cattle come from only 15<!--= cbpp["herd"].nunique() --> herds. Period changes within a herd, so there are $15 - 1 = 14$ degrees of freedom. Here is the odds ratio for period 3, without the two corrections and with them.

# %% say="The cattle's odds ratio for period 3, with $15 - 1 = 14$ degrees of freedom." slide="Optional: with few clusters, the corrections matter"
plain = odds_ratios(herds.fit())
corrected = odds_ratios(herds.fit(cov_type="bias_reduced"), df=14)
pd.DataFrame({"plain": plain.iloc[2], "corrected": corrected.iloc[2]}).T.round(2)


# %% [markdown]
# Do the corrections work? We simulate trials in which clinics of 20 patients are divided equally between two identical treatments. Each clinic has its own risk. `coverage` counts how often a 95% interval contains the true difference, zero. You can skip the code.

# %%
def fit_arm(cases, size=20):
    """An arm's log-odds and two variances, from its clusters' counts (last axis)."""
    # Clipping keeps the log-odds finite in an arm with no cases.
    share = (cases / size).mean(axis=-1).clip(0.001, 0.999)
    bread = 1 / (cases.shape[-1] * size * share * (1 - share))
    filling = ((cases - size * share[..., None]) ** 2).sum(axis=-1)
    return special.logit(share), bread, bread * filling * bread


def coverage(clusters, correlation, trials=4000):
    rng, shape = np.random.default_rng(21), (1 / max(correlation, 1e-6) - 1) / 2
    risks = rng.beta(shape, shape, (2, trials, clusters // 2))
    log_odds, usual, robust = fit_arm(rng.binomial(20, risks))
    miss = abs(log_odds[1] - log_odds[0])
    se, leverage = np.sqrt(robust.sum(axis=0)), 2 / clusters
    margins = {
        "naive": 1.96 * np.sqrt(usual.sum(axis=0)),
        "sandwich": 1.96 * se,
        "bias-reduced, with t": stats.t.ppf(0.975, clusters - 2) * se / (1 - leverage),
    }
    return {name: np.mean(miss < margin) for name, margin in margins.items()}


# %% [markdown]
# Guess before you move the slider. Do more clusters help the naive interval?

# %% alt="Coverage against the number of clusters for three intervals. The naive interval stays near three quarters. The sandwich rises from about four fifths towards the target. The bias-reduced interval is always at or just above the target." caption="How often a 95% interval contains the truth, in simulated trials." say="Simulated trials, with 20 patients in each cluster." slide="More clusters help the sandwich, but not the naive interval"
def draw_coverage(correlation):
    counts = [6, 10, 20, 40, 100]
    table = pd.DataFrame([coverage(count, correlation) for count in counts], counts)
    fig, ax = plt.subplots()
    ax.axhline(95, color=GREY, lw=0.8)
    styles = [(ORANGE, "s--"), (BLUE, "o-"), (GREEN, "^:")]
    for name, (colour, style) in zip(table, styles, strict=True):
        ax.plot(100 * table[name], style, color=colour, label=name)
    ax.set(xscale="log", xlabel="Number of clusters", ylabel="Coverage (%)")
    ax.set(ylim=(40, 100), title=f"Correlation {correlation:.2f}")
    ax.set_xticks(counts, labels=counts)
    ax.minorticks_off()
    ax.legend(loc="lower center", ncols=3, columnspacing=1)


explore(draw_coverage, correlation=widgets.FloatSlider(0.1, min=0, max=0.3, step=0.05))

# %% [markdown]
# With an intraclass correlation of only 0.1<!-- given -->, the naive interval covers about three times in four, even in a large trial.<!--= [abs(coverage(c, 0.1)["naive"] - 0.74) < 0.03 for c in (6, 100)] --> The plain sandwich is poor with 6 clusters,<!--= 0.8 < coverage(6, 0.1)["sandwich"] < 0.85 --> and nearly right with 40 of equal size.<!--= 0.925 < coverage(40, 0.1)["sandwich"] < 0.95 --> The corrected interval is slightly too wide.<!--= [coverage(c, 0.1)["bias-reduced, with t"] > 0.945 for c in (6, 10, 20, 40)] -->
#
# Equal clusters are the easiest case. With very unequal ones, the plain sandwich fails even for 50 clusters, and the corrected one still holds.
#
# ## Other working correlations (optional)
#
# Two other guesses suit repeated measures. In **AR(1)**, or first-order autoregressive, visits that are $d$ steps apart have correlation $\rho^d$. **Unstructured** estimates a separate correlation for each pair of visits, so it needs many clusters. Give `smf.gee` the visit numbers, counted from zero, as `time=`. Then use `sm.cov_struct.Autoregressive(grid=True)` or `sm.cov_struct.Unstructured()`. Choose from the study's design, before you see any p-value.
#
# ## Try it

# %% [markdown] answer=["The naive errors are divided by $\\sqrt{2}$.", "The estimates and the sandwich do not change."] tags=["exercise"]
# **1. Every row twice.** By mistake, every visit is entered twice. What happens to the estimates, the naive standard errors and the plain sandwich? Use the formulas, and then try it.
#
# <details><summary>Answer</summary>
#
# ```python
# twice = pd.concat([visits, visits], ignore_index=True)
# naive_twice = smf.glm(FORMULA, twice, family=sm.families.Binomial()).fit()
# gee_twice = smf.gee(FORMULA, "patient", twice, family=sm.families.Binomial()).fit()
# print(f"naive {naive_twice.bse[GAP]:.4f}, sandwich {gee_twice.bse[GAP]:.4f}")
# ```
#
# The estimates do not change. The information doubles, so the naive standard error falls to 0.0265<!--= naive_twice.bse[GAP] -->, and the interaction becomes "significant" ($p = 0.01$<!--= naive_twice.pvalues[GAP] -->). In the sandwich each $\mathbf{V}$ halves and each $\mathbf{s}_c$ doubles, so it is still 0.0521<!--= gee_twice.bse[GAP] -->.
#
# </details>

# %% [markdown] answer=["Smaller: 0.10 against 0.18<!--= paired.bse['later'], unpaired.bse['later'] -->. Each patient is compared with themselves.", "Here the naive analysis misses a real change."] tags=["exercise"]
# **2. Within patients.** Had the nails improved by the third visit? Keep only visits 1 and 3, and regress `severe` on an indicator of the later one. Will the sandwich standard error be larger or smaller than the naive one?
#
# <details><summary>Answer</summary>
#
# ```python
# pairs = visits[visits["visit"].isin([1, 3])]
# pairs = pairs.assign(later=(pairs["visit"] == 3).astype(int))
# unpaired = smf.glm("severe ~ later", pairs, family=sm.families.Binomial()).fit()
# paired = smf.gee("severe ~ later", "patient", pairs, family=sm.families.Binomial())
# paired = paired.fit(cov_type="bias_reduced")
# p_paired = t_tests(paired, df=293).loc["later", "p"]
# print(f"naive se {unpaired.bse['later']:.2f}, p = {unpaired.pvalues['later']:.3f}")
# print(f"sandwich se {paired.bse['later']:.2f}, p = {p_paired:.3f}")
# ```
#
# It is smaller, 0.10 against 0.18<!--= paired.bse["later"], unpaired.bse["later"] -->, as the factor $1 - \rho$ suggests. The p-value falls from 0.06 to 0.001<!--= unpaired.pvalues["later"], p_paired -->. The naive analysis loses the benefit of comparing each patient with themselves.
#
# </details>

# %% [markdown] answer=["The design effect is 5.95<!--= 1 + 99 * 0.05 -->, so about 168<!--= 1000 / (1 + 99 * 0.05) -->.", "Doubling the schools gives 336<!--= 2000 / (1 + 99 * 0.05) -->. Doubling each school gives 183<!--= 2000 / (1 + 199 * 0.05) -->."] tags=["exercise"]
# **3. More pupils, or more schools?** A trial will assign 10 schools of 100 pupils to two ways of teaching. It expects an intraclass correlation of 0.05<!-- given -->. How many independent pupils would give the same precision? How would you double the sample?
#
# <details><summary>Answer</summary>
#
# Divide 1,000 by the design effect, 5.95<!--= 1 + 99 * 0.05 -->. This *effective sample size* is 168<!--= 1000 / (1 + 99 * 0.05) -->. With 200 pupils in each school it rises only to 183<!--= 2000 / (1 + 199 * 0.05) -->. With 20 schools of 100 it doubles, and the sandwich has twice as many clusters. So add schools. [Lesson 29](29_planning.ipynb) finds how many clusters a trial needs.
#
# </details>

# %% [markdown] answer=["Itraconazole 10.5%, terbinafine 4.6%<!--= last.groupby('terbinafine')['severe'].mean() -->, with $p = 0.08$<!--= at_end.pvalues['terbinafine'] -->.", "She needs no sandwich, but she must choose the visit in advance."] tags=["exercise"]
# **4. One row for each patient.** A colleague compares the drugs at the seventh visit only. Does she need a sandwich? What does she gain, and what does she lose?
#
# <details><summary>Answer</summary>
#
# ```python
# last = visits[visits["visit"] == 7]
# at_end = smf.glm("severe ~ terbinafine", last, family=sm.families.Binomial()).fit()
# print(last.groupby("treatment")["severe"].mean().round(3))
# print(f"p = {at_end.pvalues['terbinafine']:.2f}")
# ```
#
# The shares are 10.5% and 4.6%<!--= last.groupby("terbinafine")["severe"].mean() -->, with $p = 0.08$<!--= at_end.pvalues["terbinafine"] -->. Her rows are independent, and she needs no model for time. This is valid if she chose the visit in advance. But she learns nothing about the speed of recovery, or from the 30<!--= len(scores) - len(last) --> patients who missed that visit.
#
# </details>

# %% [markdown] say="`vcovCR` is the sandwich, and `geeglm` fits the GEE." show="code" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# visits <- read.csv("data/toenail.csv")
# visits$severe <- as.integer(visits$outcome == "moderate or severe")
# naive <- glm(severe ~ treatment * time, binomial, visits)
#
# # These need install.packages(c("clubSandwich", "geepack")).
# sqrt(diag(clubSandwich::vcovCR(naive, visits$patient, "CR0")))  # plain
# sqrt(diag(clubSandwich::vcovCR(naive, visits$patient, "CR3")))  # bias-reduced
# summary(geepack::geeglm(severe ~ treatment * time + I(time^2), binomial,
#                         visits, id = patient, corstr = "exchangeable"))
# ```
#
# `geeglm` needs each cluster's rows to be together. It estimates $\rho$ slightly differently, and its summary uses the plain sandwich.

# %% [markdown] tags=["takeaways"]
# ## Take-aways
#
# - With clusters, the usual standard errors can be too small or too large.
# - The sandwich needs the right model for the mean, but no model for the correlation.
# - GEE adds a working correlation. It describes the population, not an individual. Ungroup any counts first.
# - Report the bias-reduced sandwich, with a $t$ distribution. Each group needs at least six clusters.
#
# **New terms.** *Repeated measures:* a cluster of responses from one individual. *Intraclass correlation:* the correlation between two rows of a cluster. *Design effect:* the factor by which clustering multiplies a variance. *Sandwich covariance:* a covariance estimated from the clusters' scores. *GEE:* equations that weight residuals by a guess, the *working correlation*. *Exchangeable:* equally correlated in every pair. *Marginal model:* a model for the share of a population.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Liang and Zeger (1986), "Longitudinal data analysis using generalized linear models", *Biometrika* 73, 13–22. The paper that introduced GEE, with the exchangeable and other working correlations.
# - Cameron and Miller (2015), "A practitioner's guide to cluster-robust inference", *Journal of Human Resources* 50. What to cluster on, and what to do with few clusters.
# - Halekoh, Højsgaard and Yan (2006), "The R package geepack for generalized estimating equations", *Journal of Statistical Software* 15(2).

# %% [markdown]
# Practise with [homework 21](homework/hw21.ipynb).
