# %% [markdown] answer="Each fault needs a different correction." say=["Two models fit badly: one for poisoned budworm moths, and one for a disease in Ethiopian cattle.", "Is a covariate on the wrong scale?", "Is one row a mistake?", "Are the trials dependent?"] slide="The deviance is large. What is wrong?"
# # 12. Diagnostics: where does the model fail?
#
# *Find the rows that fit badly and the rows that change the fit most, and correct for counts that vary too much.*
#
# A large deviance says that something is wrong, but not what. A covariate may be on the wrong scale. One row may be a mistake. The trials may be dependent, or the curve may not be logistic. Each fault needs a different correction.
#
# We try each tool first on a model whose fault we already know. Then we study a disease in cattle, where the usual standard errors are too small.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - compute Pearson, deviance and binned residuals, and choose the one that suits the data;
# - use leverage to standardise a residual, and Cook's distance to find influential rows;
# - detect overdispersion, and find standard errors that allow for it.
#
# **You need:** the weights of Fisher scoring ([lesson 2](02_grouped_data.ipynb)), the budworms ([lesson 5](05_budworm.ipynb)) and nested models ([lesson 6](06_submodels.ipynb)).
#
# **Time:** about 50 minutes in class, or 105 minutes on your own.

# %%
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

from course_lib import empirical_logit, goodness_of_fit, load, odds_ratios, ungroup
from course_lib.figures import BLUE, GREEN, GREY, ORANGE, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown] say=["Row $i$ has $r_i$ successes in $n_i$ trials, and fitted probability $\\hat p_i$.", "The squares add up to Pearson's $X^2$.", "Squared **deviance residuals** add up to the deviance."] slide="A Pearson residual is measured in standard deviations"
# ## Residuals for counts
#
# Lesson 5 rejected the budworm model that is linear in raw dose, so it is a good first example. The raw residual $r_i - n_i\hat p_i$ is the number killed minus the number expected. A difference of two moths is ordinary when $p$ is one half, but surprising when $p$ is near zero. So, as in lesson 4, we divide by the binomial standard deviation to get the **Pearson residual**:
#
# $$e_i = \frac{r_i - n_i \hat p_i}{\sqrt{n_i \hat p_i (1 - \hat p_i)}} .$$
#
# The squares add up to **Pearson's statistic** $X^2$. For large groups, it has about the same chi-squared distribution as the deviance. The deviance is also a sum, with one part for each row. The **deviance residual** is the square root of that part, with the sign of the raw residual.

# %% say="These are the female budworms, with dose on the wrong scale." show="output 2; rows 7-12; columns dose, r, expected, pearson, deviance" slide="Read the signs first: they form an arch"
budworm = load("budworm")
linear = smf.glm(
    "r + I(n - r) ~ sex + dose", budworm, family=sm.families.Binomial()
).fit()
r, n, p = budworm["r"], budworm["n"], linear.mu

pearson = (r - n * p) / np.sqrt(n * p * (1 - p))
parts = 2 * (stats.binom.logpmf(r, n, r / n) - stats.binom.logpmf(r, n, p))
signed_root = np.sign(r - n * p) * np.sqrt(parts)
print("Same Pearson residuals: ", np.allclose(pearson, linear.resid_pearson))
print("Same deviance residuals:", np.allclose(signed_root, linear.resid_deviance))
budworm.assign(expected=n * p, pearson=pearson, deviance=signed_root).round(2)

# %% [markdown]
# Read the signs first. Within each sex they start negative and turn positive, and for females they turn negative again. This arch shows that dose is on the wrong scale.

# %% [markdown] say=["**Leverage** $h_i$: one more success raises the fitted count by about $h_i$.", "$\\mathbf{X}$ has rows $\\mathbf{x}_i$. $\\mathbf{W}$ holds the weights $w_i = n_i \\hat p_i (1 - \\hat p_i)$.", "The **standardised residual** is $e_i / \\sqrt{1 - h_i}$."] slide="Every row pulls the fit towards itself"
# ## How large is large?
#
# Every row pulls the fit towards itself, and so makes its own residual smaller. The **leverage** $h_i$ measures that pull: if $r_i$ rose by one, the fitted count $n_i \hat p_i$ would rise by about $h_i$. Fisher scoring is weighted least squares, so we use the formula from linear regression, with weights $w_i = n_i \hat p_i (1 - \hat p_i)$:
#
# $$h_i = w_i\, \mathbf{x}_i^\top (\mathbf{X}^\top \mathbf{W} \mathbf{X})^{-1} \mathbf{x}_i .$$
#
# The leverages add up to the number of coefficients, $k + 1$. Even when the model is right, a Pearson residual has a variance of about $1 - h_i$, not 1. Dividing by $\sqrt{1 - h_i}$ corrects this, and gives the **standardised residual**.

# %% say="If the model is right, about one in twenty lies beyond \u00b12." show="output 2; rows 7-12; columns dose, pearson, leverage, standardised" slide="Standardise a residual before you judge its size"
X, w = linear.model.exog, n * p * (1 - p)
V = np.linalg.inv(X.T @ np.diag(w) @ X)
leverage = w * np.diag(X @ V @ X.T)
standardised = pearson / np.sqrt(1 - leverage)

influence = linear.get_influence()
print("Same leverages:", np.allclose(leverage, influence.hat_matrix_diag, rtol=1e-4))
print("Same residuals:", np.allclose(standardised, influence.resid_studentized, 1e-4))
budworm.assign(pearson=pearson, leverage=leverage, standardised=standardised).round(2)

# %% [markdown]
# In statsmodels, standardised is called "studentized". If the model is right and the counts are large, standardised residuals are roughly standard normal, so about one in twenty lies beyond ±2. In this design only about 2%<!--= np.mean(2 * stats.norm.sf(2 / np.sqrt(1 - leverage))) --> of Pearson residuals would, so they make the fit look too good. Here 3<!--= (abs(standardised) > 2).sum() --> of the twelve standardised residuals are beyond ±2, and the females at 32 µg reach −3.8<!--= standardised[11] -->.
#
# Notice that the males at 32 µg have the *least* leverage<!--= leverage.idxmin() == 5 -->, although their dose is extreme. Their $\hat p$ is nearly 1, so their weight is small.

# %% [markdown] say=["**Cook's distance** $C_i$: how far the $k + 1$ coefficients move if row $i$ is deleted.", "Check any row with a value near 1, or far above the rest."] slide="Influence needs both leverage and a large residual"
# ## Which rows change the fit most?
#
# A row is **influential** if deleting it changes the answer a lot. That needs both leverage and a large residual, and **Cook's distance** combines them. It approximates how far the coefficients would move if the row were deleted. The move is measured in standard errors, squared, and divided by the number of coefficients:
#
# $$C_i = \frac{e_i^2}{k + 1} \cdot \frac{h_i}{(1 - h_i)^2} .$$

# %% answer="They lie on the fitted curve, so their residual is nearly zero." say="Why do the females at 16 \u00b5g matter so little?" show="output 2; columns sex, dose, leverage, cook; digits 2" slide="The batch with most leverage has almost no influence"
cook = pearson**2 / X.shape[1] * leverage / (1 - leverage) ** 2
print("Same distances:", np.allclose(cook, influence.cooks_distance[0], rtol=1e-4))
budworm.assign(leverage=leverage, cook=cook).iloc[[0, 10, 11]].round(5)


# %% [markdown]
# The first batch has average leverage, 0.24344<!--= leverage[0] -->, but a large residual, so its distance is 0.68568<!--= cook[0] -->. The females at 16 µg have the most leverage<!--= leverage.idxmax() == 10 --> and almost no influence, because they lie on the fitted curve. The females at 32 µg have both leverage and a large residual, and their distance is 2.27<!--= cook[11] -->. Check any row with a value near 1, or far above the rest.
#
# Move the females' count at 32 µg, and watch the solid lines. Which count leaves that batch with almost no influence? Does an equally unusual count at 4 µg change the slope as much?

# %% alt="Empirical logits of the twelve batches against dose, with the females at the top dose circled. Solid lines are fitted to all batches. The dashed lines, fitted without the circled batch, are much steeper." caption="The fit with the circled batch (solid) and without it (dashed). Circles are males and squares are females." say="Dashed lines omit the circled batch. Which count takes away its influence?" show="stops dose 4, 32; stops killed 0, 4, 8, 12, 16, 18, 19, 20" slide="One batch can change the whole fit"
def draw_influence(dose, killed):
    data = budworm.copy()
    (row,) = data.index[(data["sex"] == 1) & (data["dose"] == dose)]
    data.loc[row, "r"] = killed
    fit, without = (
        smf.glm(linear.model.formula, rows, family=sm.families.Binomial()).fit()
        for rows in (data, data.drop(row))
    )
    logits = empirical_logit(data["r"], data["n"])
    fig, ax = plt.subplots()
    for sex, label, colour, marker in [
        (0, "males", BLUE, "o"),
        (1, "females", ORANGE, "s"),
    ]:
        rows = data[data["sex"] == sex]
        ax.plot(rows["dose"], logits[rows.index], marker, color=colour, label=label)
        ax.plot(rows["dose"], special.logit(fit.predict(rows)), color=colour)
        ax.plot(rows["dose"], special.logit(without.predict(rows)), "--", color=colour)
    ax.plot(dose, logits[row], "ko", ms=13, mfc="none")
    distance = fit.get_influence().cooks_distance[0][row]
    ax.set(xlabel="Dose (µg)", ylabel="Log-odds of being killed", ylim=(-4.5, 7.5))
    ax.set_title(f"{killed} of 20 females at {dose} µg: Cook's distance {distance:.2f}")
    ax.legend(loc="upper left")


explore(
    draw_influence,
    dose=widgets.Dropdown(options=[1, 2, 4, 8, 16, 32], value=32),
    killed=widgets.IntSlider(16, min=0, max=20),
)

# %% [markdown] say=["Check it for a recording error, and then suspect the model.", "With log dose, the largest distance falls from 2.27<!--= cook.max() --> to 0.16<!--= smf.glm('r + I(n - r) ~ sex + np.log(dose)', budworm, family=sm.families.Binomial()).fit().get_influence().cooks_distance[0].max() -->."] slide="An influential row may not be wrong"
# Deleting an influential row is rarely the right answer. Check it for a recording error, and then suspect the model. Nothing is wrong with these moths: once dose is on the log scale, the largest distance is 0.16<!--= smf.glm("r + I(n - r) ~ sex + np.log(dose)", budworm, family=sm.families.Binomial()).fit().get_influence().cooks_distance[0].max() -->.

# %% [markdown]
# ## Residuals for single trials
#
# With one trial in a row, the residual has only two possible values, so it cannot look normal. We therefore make our own groups. Our second example is the kyphosis model without the square of age. Lesson 6 found that this term is needed.
#
# Sort the children by age into six groups, called bins. In each bin, compare the cases observed with the cases expected. For independent trials we can add the means and the variances, which gives a Pearson residual for the whole bin: the **binned residual**. Cutting the *ranks* of the ages gives bins of about equal size, and keeps children of the same age together.

# %% say="Lesson 3's children, in six bins of age. The model for kyphosis is straight in age." show="columns age, observed, expected, residual" slide="For single trials, make groups of your own"
kyphosis = load("kyphosis")
kyphosis["y"] = (kyphosis["Kyphosis"] == "present").astype(int)
straight = smf.glm(
    "y ~ Age + Start + Number", kyphosis, family=sm.families.Binomial()
).fit()

children = kyphosis.assign(p=straight.mu, variance=straight.mu * (1 - straight.mu))
children["bin"] = pd.cut(children["Age"].rank(), 6, labels=False)
bins = children.groupby("bin").agg(
    age=("Age", "mean"),
    observed=("y", "sum"),
    expected=("p", "sum"),
    variance=("variance", "sum"),
)
bins["residual"] = (bins["observed"] - bins["expected"]) / np.sqrt(bins["variance"])
bins.round(2)

# %% alt="Two panels of residuals against age. Deviance residuals fall into two bands, cases above zero and the rest below. The six binned residuals form an arch, positive in the middle ages and lowest for the oldest children." caption="Two views of one model's residuals. Dotted lines are at plus and minus two." say="Even a perfect model would show the two bands on the left." slide="Binning shows the arch that single residuals hide"
fig, axes = plt.subplots(1, 2, figsize=(7, 3.1), sharex=True, sharey=True)
axes[0].plot(kyphosis["Age"], straight.resid_deviance, ".")
axes[1].plot(bins["age"], bins["residual"], "o-")
for ax, title in zip(axes, ["Deviance", "Binned"], strict=True):
    ax.axhline(0, color=GREY, lw=0.8)
    ax.hlines([-2, 2], 0, 210, color=GREY, ls=":")
    ax.set(xlabel="Age (months)", title=title)
axes[0].set_ylabel("Residual")
plt.show()

# %% [markdown]
# The two bands on the left are just the children with and without kyphosis, and a perfect model would show them too. Binning removes much of that noise, and an arch appears. Near 108<!--= bins["age"][3] --> months there are 4<!--= bins["observed"][3] --> cases where the model expects 2.3<!--= bins["expected"][3] -->, and at both ends there are too few.<!--= bins["residual"].iloc[[0, -1]] < 0 --> The counts are small, and other bins would give another picture, so the plot only suggests the square. Test it by the drop in deviance. Binned residuals are not standardised, so a pattern can matter even inside ±2.

# %% [markdown]
# ## Counts that vary too much
#
# Contagious bovine pleuropneumonia is a lung disease of cattle. Lesnoff and others (2004) followed 15 herds in Ethiopia. In each of four quarters, they counted the new cases (`incidence`) among the animals (`size`). Did the risk change over time? `C(period)` makes the period a factor, so each period has its own probability. Then the fault cannot be a covariate's scale or the shape of the curve.

# %% say=["New cases were counted in 15<!--= cbpp['herd'].nunique() --> herds, over four quarters.", "Each quarter has its own probability, yet the model fails."] slide="Did the risk of a cattle disease change over time?"
cbpp = load("cbpp")
by_period = smf.glm(
    "incidence + I(size - incidence) ~ C(period)", cbpp, family=sm.families.Binomial()
).fit()
goodness_of_fit(by_period)

# %% [markdown]
# The deviance is 114.10<!--= by_period.deviance --> on 52<!--= by_period.df_resid --> degrees of freedom, more than twice what we expect. We compare the real residuals with those of counts simulated from the fitted model.

# %% alt="Pearson residuals by period. The real herds' are widely spread, with several well above two. The simulated ones are nearly all between minus two and two." caption="The herds vary more than binomial counts do. Points are spread sideways by herd number." say="Herds may differ, and the disease is contagious: **overdispersion**." slide="The herds vary more than binomial counts do"
size, risk = cbpp["size"], by_period.mu
simulated = np.random.default_rng(12).binomial(size, risk)
panels = {"Real herds": cbpp["incidence"], "Simulated from the model": simulated}

fig, axes = plt.subplots(1, 2, figsize=(7, 3.3), sharey=True)
for ax, (title, cases) in zip(axes, panels.items(), strict=True):
    residual = (cases - size * risk) / np.sqrt(size * risk * (1 - risk))
    ax.plot(cbpp["period"] + (cbpp["herd"] - 8) / 35, residual, "o", ms=4)
    ax.hlines([-2, 2], 0.6, 4.4, color=GREY, ls=":")
    ax.set(xlabel="Period (quarter)", xticks=[1, 2, 3, 4], title=title)
axes[0].set_ylabel("Pearson residual")
plt.show()

# %% [markdown] say=["The **dispersion** $\\phi$ is estimated by $X^2$ over its degrees of freedom.", "The **quasi-binomial** model keeps the estimates, and multiplies their standard errors by $\\sqrt{\\hat\\phi}$."] slide="The dispersion measures the extra variance"
# No single herd causes this.<!--= [(by_period.resid_pearson[cbpp["herd"] != herd] ** 2).mean() > 1.5 for herd in range(1, 16)] --> So we suspect the binomial assumption: that all animals in a period have the same risk, and become ill independently. Herds may differ, and the disease is contagious. Either would make the counts vary more than binomial counts, which is called **overdispersion**.
#
# To measure it, keep the model for the mean, and multiply the variance by a **dispersion parameter** $\phi$:
#
# $$\operatorname{Var}(r_i) = \phi\, n_i p_i (1 - p_i) .$$
#
# This is the **quasi-binomial** model. Each squared Pearson residual now averages about $\phi$. So we estimate $\phi$ as linear regression estimates $\sigma^2$, by $\hat\phi = X^2/(m - k - 1)$, where $m$ is the number of rows. Every weight is divided by the same number, so the estimates do not change. Their standard errors are multiplied by $\sqrt{\hat\phi}$. In statsmodels, $\phi$ is called `scale`.

# %% say="With $\\hat\\phi = 2.19$<!--= dispersion -->, every standard error grows by 48%<!--= np.sqrt(dispersion) - 1 -->." show="columns estimate, binomial se, quasi se; digits 2" slide="Quasi-binomial: one multiplier for every error"
dispersion = (by_period.resid_pearson**2).sum() / by_period.df_resid
quasi = smf.glm(by_period.model.formula, cbpp, family=sm.families.Binomial()).fit(
    scale=dispersion, use_t=True
)
errors = pd.DataFrame({"estimate": quasi.params, "binomial se": by_period.bse})
errors["by hand"] = by_period.bse * np.sqrt(dispersion)
errors["quasi se"] = quasi.bse
errors.round(4)

# %% [markdown]
# With $\hat\phi = 2.190$<!--= dispersion -->, every standard error grows by 48%<!--= np.sqrt(dispersion) - 1 -->. Because $\phi$ is estimated, `use_t=True` asks for t intervals, as in linear regression. The model has no likelihood, and so no AIC. It also needs groups, because a single 0 or 1 with mean $p$ always has variance $p(1 - p)$.

# %% [markdown] say=["Quasi-binomial errors need independent rows, with groups of one size.", "Here each herd gives up to four rows, of 2 to 34<!--= cbpp['size'].agg(['min', 'max']) --> animals.", "In such designs, a 95% interval may hold the truth only seven times in ten."] tags=["trap"]
# ### Trap: one multiplier does not suit every row
#
# The quasi-binomial model is right for independent groups of one size. But if herds differ in risk, a large group has a larger $\phi$ than a small one. And no multiplier knows that two rows come from the same herd. With either fault, a 95% interval may hold the truth only seven times in ten. Our data have both: each herd gives up to four rows, and the groups have from 2 to 34<!--= cbpp["size"].agg(["min", "max"]) --> animals.

# %% [markdown] say=["A **cluster** is a set of trials that were sampled together: here, a herd.", "Leave out each cluster in turn, and add up the squares of the estimate's moves.", "This variance is the **bias-reduced sandwich**.", "Use $t$. Its df is the number of clusters, minus the coefficients whose covariates are constant within clusters."] slide="Let the herds show how much the estimate varies"
# ## Standard errors from the herds
#
# We need a method with no rule for the variance. The study sampled herds, so call each herd a **cluster**: a set of trials that were sampled together. Cook's distance asked how far the estimates move without one row. Now ask how far they move without one whole cluster. If they move a lot, other herds would have given another answer. The sum of the squared moves estimates the variance. (As for Cook's distance, a formula approximates each move, so we need no refits.) It is called the **bias-reduced sandwich**, from the shape of its formula in [lesson 21](21_clusters.ipynb).
#
# This variance comes from only 15<!--= cbpp["herd"].nunique() --> herds, so we use a $t$ distribution. *Its degrees of freedom (df) are the number of clusters, minus the number of coefficients whose covariates are constant within clusters.* The intercept is always one of those. Period changes within a herd, so we have $15 - 1 = 14$.
#
# `smf.gee` does the work. Its second argument names the clusters, and it needs one row for each trial, which `ungroup` makes. If your groups are independent, number them, and use that column as the clusters.

# %% say="Give `smf.gee` one row for each animal, and name the clusters." show="code; output; digits 2" slide="The risk still falls, but the size is less certain"
animals = ungroup(cbpp, "case", r="incidence", n="size")
model = smf.gee("case ~ C(period)", "herd", animals, family=sm.families.Binomial())
by_herd = model.fit(cov_type="bias_reduced")
ratios = odds_ratios(by_herd, df=14)
ratios.round(2)

# %% [markdown] say=["It allows for unequal groups, and for rows that share a cluster.", "Each level that you compare needs six clusters or more. No single cluster should hold most of its trials.", "If not, report each cluster's own share, and draw conclusions only about those clusters."] slide="Use this whenever counts vary too much"
# The estimates are those of the binomial fit. The odds of a new case in the second quarter are 0.31<!--= ratios["estimate"].iloc[1] --> times those in the first. The 95% interval is (0.11, 0.88)<!--= ratios[["lower", "upper"]].iloc[1] -->, where the binomial model gave (0.18, 0.55)<!--= np.exp(by_period.conf_int().iloc[1]) --> and the quasi-binomial gave (0.13, 0.74)<!--= np.exp(quasi.conf_int().iloc[1]) -->. The risk falls, but we know little about how far. Take intervals from `odds_ratios` with `df=`, because `summary` and `conf_int` use the normal distribution.
#
# Use this method whenever counts vary too much, or rows share a cluster. It learns from the differences between clusters, so count them first. Each treatment or level that you compare needs at least six clusters, and no single cluster should hold most of its trials. With two treated herds, for example, the data cannot show how much treated herds vary. Then report each herd's own share, and draw conclusions only about those herds.

# %% [markdown] say=["statsmodels offers to estimate $\\phi$ for you.", "With a two-column response, it leaves out the $n_i$.", "Compute $\\hat\\phi$ yourself, and pass that number as `scale`."] tags=["trap"]
# ### Trap: `scale="X2"` ignores the group sizes
#
# statsmodels can estimate $\phi$ with `fit(scale="X2")`. With a two-column response, version 0.15<!-- given --> works with the shares $r_i/n_i$ and leaves out the $n_i$. Pass the number yourself, as above. Here are the budworms.

# %% say="The standard errors become smaller, when they should become larger." slide="The budworms' dispersion comes out far too small"
automatic = smf.glm(linear.model.formula, budworm, family=sm.families.Binomial()).fit(
    scale="X2"
)
print(f"X2 / df:    {linear.pearson_chi2 / linear.df_resid:.3f}")
print(f'scale="X2": {automatic.scale:.3f}')

# %% [markdown]
# It reports 0.155<!--= automatic.scale --> for 3.104<!--= linear.pearson_chi2 / linear.df_resid -->, which is 20<!--= linear.pearson_chi2 / linear.df_resid / automatic.scale --> times too small. That factor is the batch size.

# %% [markdown]
# ## Try it

# %% [markdown] answer=["The residuals form an arch, so the mean is wrong. Correct that first.", "Wider intervals would be centred on the wrong curve."] tags=["exercise"]
# **1. An easy solution?** The raw-dose budworm model has $X^2/\text{df} = 3.1$<!--= linear.pearson_chi2 / linear.df_resid -->. A colleague proposes to call this overdispersion, increase the standard errors and continue. What do you say?
#
# <details><summary>Answer</summary>
#
# Any lack of fit increases $X^2$, so a large value does not prove overdispersion. These residuals form an arch, which means that the mean is wrong, and wider intervals would be centred on the wrong curve. Correct the mean first. Allow for overdispersion when the residuals are too large but have no pattern, and you know why the trials might be dependent or differ in risk.
#
# </details>

# %% [markdown] answer=["The formula gives 2.3<!--= cook[11] -->, and the refit gives 3.5<!--= exact -->.", "The formula is one step of Fisher scoring, so it is only approximate."] say="Delete the last budworm batch, and refit. How close is Cook's formula to the exact distance?" tags=["exercise"]
# **2. Cook's distance by refitting.** Delete the last budworm batch and refit. If $\delta$ is the change in the coefficients, the exact distance is $\delta^\top \mathbf{V}^{-1} \delta/(k + 1)$, with $\mathbf{V}$ from the full fit. How close was the formula?
#
# <details><summary>Answer</summary>
#
# ```python
# deleted = smf.glm(
#     linear.model.formula, budworm.drop(11), family=sm.families.Binomial()
# ).fit()
# delta = deleted.params - linear.params
# exact = delta @ np.linalg.solve(V, delta) / 3
# print(f"slope {linear.params['dose']:.3f}, then {deleted.params['dose']:.3f}")
# print(f"exact {exact:.1f}, formula {cook[11]:.1f}")
# ```
#
# The slope moves from 0.160 to 0.230<!--= linear.params["dose"], deleted.params["dose"] -->, and the exact distance is 3.5<!--= exact -->, against the formula's 2.3<!--= cook[11] -->. The formula takes only one step of Fisher scoring from the full fit, so it is inaccurate when the move is large. Here it still finds the right row,<!--= np.argmax([(d := smf.glm(linear.model.formula, budworm.drop(i), family=sm.families.Binomial()).fit().params - linear.params) @ np.linalg.solve(V, d) for i in range(12)]) == cook.idxmax() --> without twelve refits.
#
# </details>

# %% [markdown] answer=["Period matters: $F = 6.7$<!--= F -->, and $p = 0.007$<!--= p_value -->.", "The binomial test gives $p = 8 \\times 10^{-9}$<!--= stats.chi2.sf(drop, 3) -->, which is far too small."] say="Test the three coefficients of period together, with the herds as clusters. Compare the result with the binomial drop in deviance." tags=["exercise"]
# **3. Does period matter at all?** The drop in deviance assumes binomial counts, so we need another test. `by_herd.wald_test_terms` gives a Wald statistic $W$ for all $q$ coefficients of a term. It compares $W$ with chi-squared, which needs very many clusters. Just as $t$ replaces the normal distribution, compare $W(\text{df} - q + 1)/(q \cdot \text{df})$ with an F distribution, on $q$ and $\text{df} - q + 1$ degrees of freedom. Try this for period.
#
# <details><summary>Answer</summary>
#
# ```python
# W, _, q = by_herd.wald_test_terms(scalar=True).table.loc["C(period)"]
# df = 14
# F = W * (df - q + 1) / (q * df)
# p_value = stats.f.sf(F, q, df - q + 1)
# drop = by_period.null_deviance - by_period.deviance
# print(f"F = {F:.1f}, p = {p_value:.3f}; binomial p = {stats.chi2.sf(drop, 3):.0e}")
# ```
#
# We get $F = 6.7$<!--= F --> and $p = 0.007$<!--= p_value -->. Period matters, but the evidence is far weaker than the binomial test's $p = 8 \times 10^{-9}$<!--= stats.chi2.sf(drop, 3) -->.
#
# </details>

# %% [markdown] say=["A count's distribution function rises in jumps.", "Draw $u$ at random from within the observed count's jump.", "$\\Phi$ is the standard normal distribution function.", "The **quantile residual** $\\Phi^{-1}(u)$ should be standard normal."] slide="Optional: a normal residual for a single trial"
# ## Quantile residuals (optional)
#
# Single trials can have a normal residual without binning. We use the *distribution function* $F(x)$, the probability of a value of $x$ or less. Put a continuous random variable into its own $F$, and the result is uniform between 0 and 1. The standard normal's distribution function is written $\Phi$, and its inverse $\Phi^{-1}$ turns that uniform into a standard normal.
#
# A count's $F$ rises in jumps, so we draw $u_i$ at random from within the jump, between $F(r_i - 1)$ and $F(r_i)$. Then $\Phi^{-1}(u_i)$ is the **randomised quantile residual**. With the true probabilities it is exactly standard normal, even for one trial. With a good fitted model it is nearly so.

# %% alt="Quantile residuals of the kyphosis model against age. They form one cloud around zero, nearly all between minus two and two, with no sign of two bands." caption="Quantile residuals for the kyphosis model without the square of age." say="The randomness can hide a weak pattern, so try several seeds." slide="Quantile residuals make one cloud, not two bands"
below = stats.binom.cdf(kyphosis["y"] - 1, 1, straight.mu)
above = stats.binom.cdf(kyphosis["y"], 1, straight.mu)
quantile = stats.norm.ppf(np.random.default_rng(12).uniform(below, above))

fig, ax = plt.subplots(figsize=(5, 3.1))
ax.plot(kyphosis["Age"], quantile, ".")
ax.axhline(0, color=GREY, lw=0.8)
ax.hlines([-2, 2], 0, 210, color=GREY, ls=":")
ax.set(xlabel="Age (months)", ylabel="Quantile residual")
plt.show()

# %% [markdown]
# The two bands have gone, so read the plot as in linear regression. But the added randomness can hide a weak pattern, such as the arch that the bins found. Try several seeds before you believe a pattern, or the lack of one.

# %% [markdown] say=["A link joins $p$ to the linear predictor $\\eta$.", "**Probit:** $p = \\Phi(\\eta)$.", "**Complementary log-log** (cloglog): $p = 1 - \\exp(-e^\\eta)$."] slide="Optional: the logit is not the only link"
# ## Is the curve logistic? (optional)
#
# The function that turns $p$ into the linear predictor $\eta$ is the **link**. So far it has been the logit, but there are others.
#
# Suppose that each individual responds when the dose passes a personal threshold. If the thresholds are normally distributed, then $p = \Phi(\eta)$, and the link is the **probit**.
#
# Or suppose that one random event, such as an infected bite, is enough. If such events are independent, with $e^\eta$ of them on average, the chance of none is $\exp(-e^\eta)$. So $p = 1 - \exp(-e^\eta)$, and the link is the **complementary log-log**, $\eta = \log\{-\log(1 - p)\}$. This curve is not symmetric: it leaves 0 slowly and reaches 1 quickly. [Lesson 26](26_time_to_event.ipynb) uses it for the time until an event.
#
# We need a lot of data to distinguish links, so we return to the survey of [lesson 4](04_deviance.ipynb). It recorded whether each of 3,918<!--= menarche["Total"].sum() --> Warsaw girls, in 25<!--= len(menarche) --> age groups, had reached menarche, the start of menstruation.

# %%
menarche = load("menarche")
links = sm.families.links
LINKS = {"logit": links.Logit, "probit": links.Probit, "cloglog": links.CLogLog}
by_link = {}
for name, link in LINKS.items():
    family = sm.families.Binomial(link())
    fit = smf.glm("Menarche + I(Total - Menarche) ~ Age", menarche, family=family).fit()
    by_link[name] = fit
    print(f"{name:8} slope {fit.params['Age']:.3f}", end="   ")
    print(f"D = {fit.deviance:6.2f} on {fit.df_resid} df   AIC = {fit.aic:.1f}")

# %% alt="On the left, three S-shaped curves against age. The logit and probit almost agree, and the complementary log-log is too high at young ages. On the right, its residuals form a large arch, while the others stay near zero." caption="Three links fitted to the same data. The residuals show what the curves hide." say="For menarche in 3,918<!--= menarche['Total'].sum() --> Warsaw girls, logit and probit are close, and cloglog fails." slide="The residuals show what the curves hide"
styles = [(BLUE, "-", "o"), (ORANGE, "--", "s"), (GREEN, ":", "^")]
ages = pd.DataFrame({"Age": np.linspace(9, 18, 200)})
fig, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3.4))
for (name, fit), (colour, dashes, marker) in zip(by_link.items(), styles, strict=True):
    left.plot(ages["Age"], fit.predict(ages), dashes, color=colour, label=name)
    right.plot(
        menarche["Age"], fit.resid_deviance, marker, color=colour, ms=4, label=name
    )
left.plot(menarche["Age"], menarche["Menarche"] / menarche["Total"], "k.")
left.set(xlabel="Age (years)", ylabel="Share past menarche")
right.axhline(0, color=GREY, lw=0.8)
right.set(xlabel="Age (years)", ylabel="Deviance residual", ylim=(-4.5, 5))
left.legend(loc="lower right")
right.legend(loc="upper center", ncols=3, columnspacing=1, handletextpad=0)
plt.show()

# %% [markdown]
# The models are not nested, so we compare their AICs. The complementary log-log, `cloglog`, fits very badly. Its residuals form an arch, as for a covariate on the wrong scale. The probit's AIC is lower than the logit's by only 3.8<!--= by_link["logit"].aic - by_link["probit"].aic -->, and their fitted probabilities never differ by more than 0.02<!--= abs(by_link["logit"].mu - by_link["probit"].mu).max() -->. The logit's slope is 1.8<!--= by_link["logit"].params["Age"] / by_link["probit"].params["Age"] --> times the probit's only because their scales differ. Only the logit's coefficients are log odds ratios, so the logit is the usual choice.

# %% [markdown] say="`CR3` is the bias-reduced sandwich." show="code; rows 2-5, 8, 10-13" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# budworm <- read.csv("data/budworm.csv")
# linear <- glm(cbind(r, n - r) ~ sex + dose, binomial, budworm)
# cbind(residuals(linear, "pearson"), residuals(linear, "deviance"),
#       hatvalues(linear), rstandard(linear, type = "pearson"),
#       cooks.distance(linear))
# statmod::qresid(linear)  # needs install.packages("statmod")
# update(linear, family = binomial("probit"))
#
# cbpp <- read.csv("data/cbpp.csv")
# by_period <- glm(cbind(incidence, size - incidence) ~ factor(period),
#                  binomial, cbpp)
# V <- clubSandwich::vcovCR(by_period, cbpp$herd, "CR3")  # install it first
# exp(coef(by_period) + sqrt(diag(V)) %o% qt(c(0.025, 0.975), 14))
# summary(update(by_period, family = quasibinomial))$dispersion
# ```

# %% [markdown] say=["Look for patterns first. For single trials, bin the residuals.", "Influence needs both leverage and a large residual.", "Suspect the model before you delete a row.", "Correct the mean first. If counts still vary too much, use the bias-reduced sandwich, with $t$."] tags=["takeaways"]
# ## Take-aways
#
# - Plot Pearson or deviance residuals for large groups, and binned residuals for single trials. Look for patterns first, and standardise before you judge a size.
# - Influence needs both leverage and a large residual. Suspect the model before you delete a row.
# - Check the mean first: the covariates, their scales and the link. If the counts still vary too much, use the bias-reduced sandwich, with $t$. Multiplying the standard errors by $\sqrt{\hat\phi}$ is right only for independent groups of one size.
#
# **New terms.** *Leverage:* a row's pull on its own fitted value. *Standardised residual:* a Pearson residual divided by $\sqrt{1 - h}$. *Cook's distance:* a row's effect on the coefficients. *Binned residual:* a residual for similar rows taken together. *Overdispersion:* more than binomial variance. *Quasi-binomial:* a model with $\phi$ times that variance. *Cluster:* trials that were sampled together. *Bias-reduced sandwich:* a covariance from how far the estimates move without each cluster. From the optional sections, *quantile residual:* a count's place in its fitted distribution, as a normal score. *Probit, complementary log-log:* two other links.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Pregibon (1981), "Logistic regression diagnostics", *Annals of Statistics* 9, 705–724. The research paper behind leverage and influence for this model.
# - Dunn and Smyth (1996), "Randomized quantile residuals", *Journal of Computational and Graphical Statistics* 5. It covers other responses too.

# %% [markdown]
# [Lesson 13](13_separation.ipynb) will use the leverages, for a model that fits too well. [Lesson 20](20_counts.ipynb) will return to overdispersion, for counts that have no fixed total. Practise with [homework 12](homework/hw12.ipynb).
