# %% [markdown] say=["Lesson 5's budworm moths, poisoned in batches: what dose kills half?", "Deterding's recordings of eleven vowels: how probable is it that a sound is \"heed\"?", "Neither answer is a coefficient, so neither comes with a standard error."] slide="How precise is the answer that people really want?"
# # 9. The delta method: how sure is a curve?
#
# *Find a standard error for anything that is computed from the coefficients.*
#
# A model's summary gives a standard error for each coefficient, but people rarely ask for a coefficient. A farmer wants the dose that kills half of lesson 5's moths. The builder of a speech recogniser wants the probability that a sound is "heed". Neither comes with a standard error.
#
# One idea gives us these standard errors: over a short range, a smooth function is almost a straight line.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - find the standard error of any smooth function of the parameters;
# - compute a gradient numerically, with a sensible step;
# - give an LD50 an interval that holds even if the slope is weak;
# - draw a confidence band for a probability, on the scale that suits it.
#
# **You need:** partial derivatives, the LD50 ([lesson 5](05_budworm.ipynb)) and, for the second half, the multinomial model ([lesson 8](08_multinomial.ipynb)).
#
# **Time:** about 50 minutes in class, or 100 minutes on your own. If you need only binary models, you can stop when the vowels begin.

# %%
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special

from course_lib import bootstrap_band, delta_band, delta_method, load, reduced_rank_lda
from course_lib.figures import BLUE, GREY, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown] say=["$\\theta$ holds the parameters, $\\hat\\theta$ estimates them, and we want $g(\\theta)$.", "The **gradient** $\\nabla g$ holds the slope of $g$ in each parameter."] slide="Over a short range, a smooth function is straight"
# ## The idea
#
# Write $\theta$ for the vector of all the parameters, and $g(\theta)$ for the quantity that we want. Our estimate is $g(\hat\theta)$. All of its error comes from the error in $\hat\theta$, so we ask how $g$ changes when $\hat\theta$ changes a little.
#
# With one parameter, a small error is multiplied by the slope of $g$, and so the standard error is too. With several, each error is multiplied by its own slope, and the results are added. The vector of these slopes, the partial derivatives of $g$, is the **gradient** $\nabla g$:
#
# $$g(\hat\theta) - g(\theta) \approx \nabla g^\top (\hat\theta - \theta) .$$

# %% [markdown] say=["$\\mathbf{V}$ is the covariance matrix of $\\hat\\theta$, and must be right.", "$g$ must be nearly straight over the likely values of $\\hat\\theta$."] slide="That gives the delta method's standard error"
# The right side is a weighted sum of the estimates, and you know its variance from linear regression. If $\hat\theta$ has the covariance matrix $\mathbf{V}$, then
#
# $$\text{SE}\{g(\hat\theta)\} \approx \sqrt{\nabla g^\top \mathbf{V}\, \nabla g} .$$
#
# This is the **delta method**. We evaluate the gradient at $\hat\theta$, since we do not know $\theta$. The method needs two things: $\mathbf{V}$ must be right, and $g$ must be nearly straight over the likely values of $\hat\theta$.

# %% [markdown] answer="$\\nabla g = -(1,\\ \\text{sex},\\ g)^\\top / \\beta_2$" say=["The log-odds of death are $\\beta_0 + \\beta_1\\,\\text{sex} + \\beta_2 \\log(\\text{dose})$.", "The LD50 kills half. What is the gradient of its log, $g$?"] slide="The log LD50 is a function of three coefficients"
# ## One number: the LD50
#
# In lesson 5 the log-odds that a moth is killed were $\beta_0 + \beta_1\,\text{sex} + \beta_2 \log(\text{dose})$. The LD50 is the dose that kills half, so the log-odds are zero there. Its logarithm is therefore
#
# $$g(\theta) = -\frac{\beta_0 + \beta_1\,\text{sex}}{\beta_2} .$$

# %%
moths = smf.glm(
    "r + I(n - r) ~ sex + np.log(dose)", load("budworm"), family=sm.families.Binomial()
).fit()
moth_theta, moth_V = moths.params.to_numpy(), moths.cov_params().to_numpy()
sex = np.array([0, 1])  # males, females


def log_ld50(theta):
    return -(theta[0] + theta[1] * sex) / theta[2]


# %% [markdown]
# Differentiating with respect to $\beta_0$, $\beta_1$ and $\beta_2$ in turn gives
#
# $$\nabla g = -\frac{1}{\beta_2}\,\big(1,\ \text{sex},\ g(\theta)\big)^\top .$$
#
# We put each sex's gradient in a row, and apply the formula to each row.

# %% say="For males, the LD50 is between 3.45 and 6.37<!--= ld50.iloc[0, 2:] --> \u00b5g." show="digits 2" slide="Build the interval on the log scale, then transform it"
def standard_errors(gradients, V):
    return np.sqrt((gradients @ V * gradients).sum(axis=1))


exact = -np.column_stack([[1, 1], sex, log_ld50(moth_theta)]) / moth_theta[2]
ld50 = pd.DataFrame(
    {"log LD50": log_ld50(moth_theta), "se": standard_errors(exact, moth_V)},
    index=["males", "females"],
)
ld50["lower (µg)"] = np.exp(ld50["log LD50"] - 1.96 * ld50["se"])
ld50["upper (µg)"] = np.exp(ld50["log LD50"] + 1.96 * ld50["se"])
ld50.round(5)


# %% [markdown]
# The standard errors are 0.15663 and 0.15925<!--= ld50["se"] -->. With 95% confidence, the LD50 is between 3.4 and 6.4<!--= ld50.iloc[0, 2:] --> µg for males, and between 7.0 and 13.1<!--= ld50.iloc[1, 2:] --> µg for females. The rule is: *build the interval on a convenient scale, then transform its ends.*

# %% [markdown] say=["Change one parameter, $\\theta_j$, by a step $\\delta$. Keep the others fixed.", "Make $\\delta$ a small fraction of that parameter's standard error."] slide="A computer can measure a slope over a small step"
# ## Letting the computer differentiate
#
# Three derivatives were easy, but the vowel model has thirty. A derivative is only a rate of change, so we can measure it. Change one parameter by a small step $\delta$, keep the others fixed, and see how far $g$ moves. This is a **finite difference**. A step in both directions gives the **central difference**,
#
# $$\frac{\partial g}{\partial \theta_j} \approx \frac{g(\theta_j + \delta) - g(\theta_j - \delta)}{2\delta} .$$
#
# No single $\delta$ suits every parameter. The standard error has the right units and is never zero, so our step is a fixed fraction of it.

# %%
def gradient(g, theta, V, step=1e-4):
    slopes = []
    for j, se in enumerate(np.sqrt(np.diag(V))):
        shift = np.zeros(len(theta))
        shift[j] = step * se
        slopes.append((g(theta + shift) - g(theta - shift)) / (2 * shift[j]))
    return np.column_stack(slopes)


measured = gradient(log_ld50, moth_theta, moth_V)
print("Agrees with calculus:", np.allclose(measured, exact))

# %% [markdown]
# Over $10^{-4}$ standard errors, $g$ is almost straight. A much smaller step is worse: we would subtract two almost equal numbers, and be left with rounding error.
#
# `delta_method` does all of this. Give it a function, the estimates and their covariance. Its interval is on the scale of the function, here the log dose.

# %% say="These are the log LD50s of males and females, as we found by hand." show="code; output" slide="`delta_method` needs a function, estimates and covariance"
delta_method(log_ld50, moth_theta, moth_V).round(5)

# %% [markdown] say=["For covariates $\\mathbf{x}$, the log-odds are $\\eta = \\mathbf{x}^\\top\\beta$, with gradient $\\mathbf{x}$.", "Add and subtract 1.96 standard errors.", "Turn both ends into probabilities."] slide="For a curve, make an interval at every dose"
# ## A band for a binary model
#
# A curve is many numbers, and the method works for each of them. What is the probability that a male moth is killed, at every dose? We start from the log-odds, $\eta = \mathbf{x}^\top\beta$. They are exactly linear in the parameters, so their gradient is just $\mathbf{x}$, the row of covariates. We add and subtract 1.96 standard errors, and turn both ends into probabilities.

# %%
doses = 2 ** np.linspace(-1, 6, 57)
males = pd.DataFrame({"sex": 0, "dose": doses}, index=doses)
rows = np.column_stack([np.ones(len(males)), males["sex"], np.log(doses)])
moth_eta, moth_margin = rows @ moth_theta, 1.96 * standard_errors(rows, moth_V)
moth_limits = special.expit([moth_eta - moth_margin, moth_eta + moth_margin])

# %% alt="The probability that a male moth is killed rises in an S-shaped curve against dose on a log scale. A shaded band around it is tallest in the middle and stays between zero and one. Six observed shares lie near the curve." caption="The fitted curve for male moths, with its 95% pointwise band." say="Its 95% is for the true probability, at one dose at a time." slide="Together, the intervals make a pointwise band"
batches = load("budworm").query("sex == 0")

fig, ax = plt.subplots()
ax.fill_between(doses, *moth_limits, color=BLUE, alpha=0.25, lw=0, label="95% band")
ax.plot(doses, special.expit(moth_eta), label="estimate")
ax.plot(batches["dose"], batches["r"] / batches["n"], "ko", label="observed")
ax.set(
    xscale="log", xlabel="Dose (µg, log scale)", ylabel="Probability of being killed"
)
ax.set_xticks(batches["dose"], batches["dose"])
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# Together, the intervals make a **pointwise confidence band**. The 95% applies to each dose separately, and not to the whole curve at once. It also applies only to the true probability. The share killed in a batch of 20<!-- given --> has random variation of its own, and may lie outside the band.
#
# For a `glm` fit, statsmodels does all this in `get_prediction`. The course's `delta_band` gives the same band.

# %% say="`mean` is the fitted probability. At 1 \u00b5g its interval is not symmetric." show="output 2" slide="For a `glm` fit, `get_prediction` does it all"
predicted = moths.get_prediction(males).summary_frame().set_index(males.index)
theirs = predicted[["mean_ci_lower", "mean_ci_upper"]]
print("Same as get_prediction:", np.allclose(theirs.T, moth_limits, atol=1e-4))
moth_band = delta_band(moths, males)[["lower", "upper"]]
print("Same as delta_band:    ", np.allclose(moth_band.T, moth_limits, atol=1e-4))
predicted.loc[[1, 4, 32]].rename_axis("dose").round(3)


# %% [markdown]
# `mean` is the fitted probability, and `mean_se` is its standard error by the delta method. The limits are *not* `mean` ± 1.96 `mean_se`. At 1 µg the estimate is 0.085, and the interval is from 0.042 to 0.166<!--= predicted.loc[1, ["mean", "mean_ci_lower", "mean_ci_upper"]] -->, so it reaches further up than down.

# %% [markdown] say=["The log LD50 is a ratio, $u/v$, and the slope $v$ may be near zero.", "So test each value $g$ without dividing, and keep those that pass."] slide="For a ratio, use Fieller's interval"
# ## An LD50 with a weak slope
#
# The log LD50 is a ratio $u/v$, where $v$ is the slope. If $v$ could be near zero, the ratio is far from straight, and the delta interval misses too often. We can avoid the division. If the true ratio is $g$, then $u - gv$ is zero. That is linear in the coefficients, so we can test it. **Fieller's interval** contains every $g$ that passes:
#
# $$(\hat u - g \hat v)^2 \le 1.96^2\ \text{Var}(\hat u - g \hat v) .$$
#
# For an LD50, these are the doses at which the band contains one half. Both sides are quadratic in $g$, so the limits are the roots of a quadratic. In the code, `u` and `v` say how to combine the coefficients: `[-1, 0, 0]` means $-\beta_0$. We compare the methods for the males, and for a smaller experiment with only three batches of females.

# %% say="With a weak slope, the data put no limits on the LD50." slide="The delta interval can claim too much"
def fieller(u, v, fit):
    """95% limits for (u @ fit.params) / (v @ fit.params)."""
    Q = np.outer(fit.params, fit.params) - 1.96**2 * fit.cov_params().to_numpy()
    if v @ Q @ v <= 0:  # the denominator is within 1.96 standard errors of zero
        return np.array([-np.inf, np.inf])
    return np.sort(np.roots([v @ Q @ v, -2 * (u @ Q @ v), u @ Q @ u]))


few = load("budworm").query("sex == 1 and 4 <= dose <= 16")
weak = smf.glm("r + I(n - r) ~ np.log(dose)", few, family=sm.families.Binomial()).fit()
by_delta = delta_method(
    lambda t: -t.iloc[0] / t.iloc[1], weak.params, weak.cov_params()
)
ld50_limits = {
    "males, delta": ld50.iloc[0, 2:].to_numpy(),
    "males, Fieller": np.exp(fieller([-1, 0, 0], [0, 0, 1], moths)),
    "three batches, delta": np.exp(by_delta.loc[0, ["lower", "upper"]].to_numpy()),
    "three batches, Fieller": np.exp(fieller([-1, 0], [0, 1], weak)),
}
pd.DataFrame(ld50_limits, ["lower (µg)", "upper (µg)"]).T.round(2)

# %% [markdown]
# For the males the slope is strong, and the methods agree. In the three batches it is only 1.9<!--= weak.tvalues.iloc[1] --> standard errors from zero, so Fieller's interval is *unbounded*. The curve could be almost flat, and then it could reach one half at a tiny dose or a huge one. The delta interval hides this. Report that the experiment does not determine the LD50, and test a wider range of doses. **For a ratio of coefficients, use Fieller's interval.**

# %% [markdown] say=["The vowel model has 30<!--= len(theta) --> parameters, and `mnlogit` gives no intervals.", "Its covariates, $c_1$ and $c_2$, are the axes of lesson 7's map of sounds.", "We take a **slice**: fix $c_2$ at a low value, and let $c_1$ vary."] slide="How sure is the probability of \"heed\"?"
# ## A slice through the vowels
#
# An `mnlogit` fit gives no such intervals, so we must compute them. We refit lesson 8's model, and study $p_1$, the probability of "heed". A surface with error bars is hard to draw, so we follow one line across the map, which we call a **slice**. We fix $c_2$ at its 5th percentile, where the "heed" frames are, and let $c_1$ take 200 values. Our tables use four spots on the slice.

# %%
train = load("vowel").query("split == 'train'").copy()
inputs = train.filter(regex="^x")
train[["c1", "c2"]] = reduced_rank_lda(inputs, train["y"], rank=2).transform(inputs)
fit = smf.mnlogit("y ~ c1 + c2", train).fit(disp=False)

c1 = np.linspace(train["c1"].min(), train["c1"].max(), 200)
low = train["c2"].quantile(0.05)
line = pd.DataFrame({"c1": c1, "c2": low})
spots = pd.DataFrame({"c1": [-4, -2, 0, 1], "c2": low}).set_index("c1", drop=False)
print(f"c1 from {c1[0]:.6f} to {c1[-1]:.6f}, with c2 = {low:.6f}")

# %% [markdown]
# The delta method needs the probability as a function of one vector $\theta$, in the same order as $\mathbf{V}$. That order is class by class, as lesson 8 found, so we read the table of coefficients down its columns with `order="F"`.

# %%
theta, V = fit.params.to_numpy().ravel(order="F"), fit.cov_params().to_numpy()


def p_heed(theta, points, order="F"):
    X = np.column_stack([np.ones(len(points)), points["c1"], points["c2"]])
    eta = X @ theta.reshape((3, 10), order=order)
    return special.softmax(np.column_stack([np.zeros(len(X)), eta]), axis=1)[:, 0]


p = p_heed(theta, line)
print("Agrees with statsmodels:", np.allclose(p, fit.predict(line)[0]))

# %% alt="The first panel is the map of the vowels with the heed frames as filled circles and a dashed horizontal line passing through them near the bottom. The second is the probability of heed along that line: level at about seven tenths on the left, then falling steeply to zero just right of the middle." caption="The slice (dashed), and the fitted probability of heed along it." say="Each point is one frame of sound. How much of the curve should we believe?" slide="Along the slice, the curve is flat and then falls"
WORDS = ["heed", "hid", "head", "had", "hard", "hud"]
WORDS += ["hod", "hoard", "hood", "who'd", "heard"]
C1, C2 = "$c_1$ (within-class SDs)", "$c_2$ (within-class SDs)"


def plot_slice(ax, label, height):
    own = train["y"] == label
    ax.plot("c1", "c2", "+", data=train[~own], color=GREY, alpha=0.4, label="others")
    ax.plot("c1", "c2", "o", data=train[own], color=BLUE, label=WORDS[label - 1])
    ax.axhline(height, color="black", ls="--", lw=1)
    ax.set_ylabel(C2)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)


fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.6), sharex=True)
plot_slice(left, 1, low)
right.plot(c1, p)
left.set(xlabel=C1)
right.set(xlabel=C1, ylabel="Probability of heed", ylim=(-0.03, 1))
plt.show()


# %% [markdown]
# At low $c_1$, the model gives "heed" about 70%<!--= round(p_heed(theta, spots)[1], 1) --> and "hid" most of the rest. We call this the *flat part* of the curve. Just after $c_1 = 0$, the slice reaches the region of "hood" and "who'd". There the curve has a *steep part*, and then a *tail* near zero. How much of this shape should we believe?
#
# ## A band on the probability scale
#
# Each point of the curve is a function of $\theta$, so each has a gradient and a standard error.

# %% answer="It starts at \u22120.052<!--= table['estimate'][1] - 1.96 * table['se'][1] -->. The usual fix is to clip it at zero." say="The estimated probability is $\\hat p$. What is wrong with $\\hat p \\pm 1.96\\,\\text{SE}$ at $c_1 = 1$?" show="digits 3" slide="Each point of the curve gets a standard error"
def heed_se(points):
    return standard_errors(gradient(lambda t: p_heed(t, points), theta, V), V)


table = pd.DataFrame({"estimate": p_heed(theta, spots)}, spots.index)
table["se"] = heed_se(spots)
table.round(6)

# %% [markdown]
# The simplest band is $\hat p \pm 1.96\,\text{SE}$ at all 200 points.
#
# But at $c_1 = 1$ this interval starts at −0.052<!--= table["estimate"][1] - 1.96 * table["se"][1] -->. The usual fix is to **clip** the band: a limit below 0 becomes 0, and a limit above 1 becomes 1.

# %%
se = heed_se(line)
unclipped = np.array([p - 1.96 * se, p + 1.96 * se])
clipped = unclipped.clip(0, 1)
print(f"Below zero at {(unclipped[0] < 0).sum()} of {len(line)} points")

# %% [markdown] say=["Errors in the coefficients *multiply* a small probability.", "The logit has no limits, and is much straighter in $\\theta$.", "So build the interval there, and transform its ends."] slide="Near zero, a symmetric interval is the wrong shape"
# ## A band on the logit scale
#
# Clipping only hides the problem. A probability near zero is far from a straight function of $\theta$, because errors in the coefficients *multiply* it. The truth could be four times our estimate, or a quarter of it. The first is far above the estimate, but the second is only a little below it. So a symmetric interval has the wrong shape.
#
# The log-odds $\log\{p_1/(1 - p_1)\}$ have no lower or upper limit, and are much closer to linear in $\theta$. So we do what we did for the moths: apply the delta method to the logit, and turn both ends into probabilities.

# %%
logit_gradients = gradient(lambda t: special.logit(p_heed(t, line)), theta, V)
margin = 1.96 * standard_errors(logit_gradients, V)
from_logit = special.expit([special.logit(p) - margin, special.logit(p) + margin])

# %% alt="Two panels show the same curve with a shaded band. On the probability scale the band is symmetric, and a dotted line shows it going below zero after the steep part. On the logit scale the band stays above zero and reaches further up there." caption="Two 95% pointwise bands. The dotted line is the lower limit before clipping." say="At $c_1 = 1$, the upper limits are 0.22<!--= bands['probability']['upper'][1] --> and 0.35<!--= bands['logit']['upper'][1] -->. Prefer the logit." slide="The two bands differ where the probability is small"
fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.6), sharey=True)
for ax, limits, scale in [(left, clipped, "probability"), (right, from_logit, "logit")]:
    ax.fill_between(c1, *limits, color=BLUE, alpha=0.25, lw=0)
    ax.plot(c1, p)
    ax.set(xlabel=C1, title=f"Built on the {scale} scale")
left.plot(c1, unclipped[0], ":", color="black")
left.set(ylabel="Probability of heed", ylim=(-0.1, 1))
plt.show()

# %% [markdown]
# The bands differ where the probability is small. `delta_band` builds either band from the exact gradient, so it can check our work. Give it the `mnlogit` fit, and a class as its `outcome`.

# %%
bands = {}
for scale, ours in [("probability", clipped), ("logit", from_logit)]:
    theirs = delta_band(fit, line, outcome=1, scale=scale)[["lower", "upper"]]
    print(f"Same {scale} band:", np.allclose(theirs.T, ours, atol=1e-4))
    bands[scale] = delta_band(fit, spots, outcome=1, scale=scale)[["lower", "upper"]]
pd.concat(bands, axis=1).round(3)

# %% [markdown]
# At $c_1 = 1$ the first band says that the probability of "heed" is between zero and 0.22<!--= bands["probability"]["upper"][1] -->. The second says that it is between 0.015 and 0.35<!--= bands["logit"].loc[1] -->. Both claim 95%, and one data set cannot tell us whether either claim is true. [Lesson 11](11_coverage.ipynb) will test them by simulation. The logit band does much better there, so it is the default.
#
# ## The band assumes that the model is right
#
# Both bands measure uncertainty about the *parameters* only. They assume that the log-odds are straight in $c_1$ and $c_2$. We can test that by adding the square of $c_1$.

# %% alt="Two fitted curves with their bands. The straight model's curve is flat on the left. The curved model's starts near one, falls far below the other near minus two, and rises again before it falls. Its band is very wide at the far right." caption="The probability of heed under two models, with their logit-scale bands." say="Adding $c_1^2$ lowers the deviance by 184<!--= drop -->, and the flat part disappears." slide="A band does not show that its model is wrong"
curved = smf.mnlogit("y ~ c1 + c2 + I(c1**2)", train).fit(disp=False)
drop = 2 * (curved.llf - fit.llf)

fig, ax = plt.subplots()
for model, label, dashes in [(fit, "straight", "-"), (curved, "with $c_1^2$", "--")]:
    band = delta_band(model, line, outcome=1)
    ax.fill_between(c1, band["lower"], band["upper"], alpha=0.25, lw=0)
    ax.plot(c1, band["estimate"], dashes, label=label)
ax.set(xlabel=C1, ylabel="Probability of heed")
ax.legend(loc="upper right")
plt.show()

# %% [markdown]
# Ten more coefficients lower the deviance by 184<!--= drop -->. The six frames of one recording are similar, so this overstates the evidence, but even a sixth of that drop would be significant.<!--= special.chdtrc(10, drop / 6) < 0.01 --> At $c_1 = -2$ the estimate changes from 0.70<!--= table["estimate"][-2] --> to 0.40<!--= delta_band(curved, spots, 1)["estimate"][-2] -->, far outside the first band. So we should not report the flat part as a fact about vowels: it comes from the model. We keep the straight model, here and in lessons 10 and 11, only as a simple example for comparing methods.

# %% [markdown] say=["$\\mathbf{V}$ is ordered class by class, but `ravel()` goes term by term.", "The estimate is still right, and no error appears.", "Check by a method that does not use $\\mathbf{V}$, such as the bootstrap."] tags=["trap"]
# ### Trap: parameters out of order
#
# The covariance is ordered class by class. But `params.to_numpy().ravel()` reads the table along its rows, **term by term**: ten intercepts, then ten slopes, then ten more. In R, `as.vector(coef(fit))` does the same. If your function reads the vector in that order too, the estimate is right, and no error message appears. But almost every derivative is multiplied by the variance of a different parameter.
#
# Look at the labels of `fit.cov_params()`, and check the result by a method that does not use $\mathbf{V}$. One such method is the *bootstrap*, which [lesson 10](10_bootstrap.ipynb) will explain.

# %% say="At $c_1 = 1$ it looks fine, so a check at one point is not enough." show="digits 2" slide="The wrong order gives impossible standard errors"
by_term = fit.params.to_numpy().ravel()
table["se, wrong order"] = delta_method(
    lambda t: p_heed(t, spots, order="C"), by_term, V
)["se"].to_numpy()
table["se, bootstrap"] = bootstrap_band(fit, spots, outcome=1, rng=10).table["se"]
table.round(4)


# %% [markdown]
# At $c_1 = -2$ the wrong order gives 0.4084<!--= table["se, wrong order"][-2] -->, which is 6<!--= table["se, wrong order"][-2] / table["se"][-2] --> times too large. At $c_1 = -4$ it gives 0.5826<!--= table["se, wrong order"][-4] -->. That is impossible: a quantity between 0 and 1 cannot have a standard deviation above one half. At $c_1 = 1$ it looks fine, so a check at one point is not enough.
#
# On the flat part, the bootstrap is much closer to the right order.
#
# ## Try it

# %% [markdown] answer=["The slope is zero, so the method gives zero.", "But $g$ is far from straight within one standard error."] tags=["exercise"]
# **1. A slope of zero.** Suppose that $g(\theta) = \theta^2$, and that $\hat\theta = 0$ with a standard error of 1. What does the delta method give as the standard error of $g(\hat\theta)$? What has gone wrong?
#
# <details><summary>Answer</summary>
#
# The slope $2\hat\theta$ is zero, so the method gives zero, although $\theta$ could easily be 1 or 2. The straight line that touches $g$ at zero is flat, and is a bad approximation one standard error away.
#
# </details>

# %% [markdown] answer=["They share coefficients, so their errors may be correlated.", "Use the log ratio as $g$. The ratio is 2.05, from 1.32 to 3.18<!--= ratio -->."] tags=["exercise"]
# **2. How much more poison do females need?** Find a 95% interval for the ratio of the females' LD50 to the males'. Why can you not get it from the two standard errors in our first table?
#
# <details><summary>Answer</summary>
#
# The two LD50s share $\hat\beta_0$ and $\hat\beta_2$, so their errors may be correlated, and the table does not say by how much. Write the log of the ratio as one function, and the method includes the correlation.
#
# ```python
# log_ratio = delta_method(lambda t: -t[1] / t[2], moth_theta, moth_V)
# ratio = np.exp(log_ratio.loc[0, ["estimate", "lower", "upper"]])
# print(ratio.round(2), np.exp(fieller([0, -1, 0], [0, 0, 1], moths)).round(2))
# ```
#
# A female needs 2.05 times the dose, with an interval from 1.32 to 3.18<!--= ratio -->. Fieller's is almost the same, 1.32 to 3.26<!--= np.exp(fieller([0, -1, 0], [0, 0, 1], moths)) -->, because the slope is strong.
#
# </details>

# %% [markdown] answer=["Yes. A finite difference needs only a function that we can evaluate.", "It is at 0.51, with a standard error of 0.19<!--= crossing.loc[0, ['estimate', 'se']] -->."] say="At what $c_1$ does the probability of \"heed\" fall to one half? There is no formula. Can it still have a standard error?" tags=["exercise"]
# **3. Where is the steep part?** At what $c_1$ does the straight model's probability of "heed" fall to one half? Give a standard error. There is no formula for this point. Does that matter?
#
# <details><summary>Answer</summary>
#
# No. Finite differences need only a function that we can evaluate accurately, and it may contain a search. SciPy's `brentq` finds where a function crosses zero between two limits.
#
# ```python
# from scipy.optimize import brentq
#
#
# def half_point(t):
#     def excess(x):
#         return p_heed(t, pd.DataFrame({"c1": [x], "c2": low}))[0] - 0.5
#
#     return brentq(excess, 0, 2)
#
#
# crossing = delta_method(half_point, theta, V)
# print(crossing.round(2))
# ```
#
# The curve crosses one half at 0.51, with a standard error of 0.19<!--= crossing.loc[0, ["estimate", "se"]] -->. So if the model is right, we know well where the steep part is, although the band is widest there.
#
# </details>

# %% [markdown] say="The band and the LD50 for the moths. The lesson has the vowels too." show="code; rows 1-5" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# moths <- glm(cbind(r, n - r) ~ sex + log(dose), binomial, read.csv("data/budworm.csv"))
# males <- predict(moths, data.frame(sex = 0, dose = c(1, 4, 32)), se.fit = TRUE)
# plogis(males$fit + outer(males$se.fit, c(-1.96, 1.96)))
# Q <- tcrossprod(coef(moths)) - 1.96^2 * vcov(moths)  # Fieller, for males
# if (Q[3, 3] > 0) exp(Re(polyroot(c(Q[1, 1], 2 * Q[1, 3], Q[3, 3])))) else c(0, Inf)
#
# train <- subset(read.csv("data/vowel.csv"), split == "train")
# z <- predict(MASS::lda(train[paste0("x", 1:10)], train$y))$x[, 1:2]
# train[c("c1", "c2")] <- z %*% diag(-sign(colMeans(z[train$y == 1, ])))
# fit <- nnet::multinom(y ~ c1 + c2, train, maxit = 1000, reltol = 1e-14)
#
# X <- cbind(1, c(-4, -2, 0, 1), quantile(train$c2, 0.05))
# p_heed <- function(theta) 1 / (1 + rowSums(exp(X %*% matrix(theta, 3))))
# theta <- as.vector(t(coef(fit)))  # t() puts it class by class
# p <- numericDeriv(quote(p_heed(theta)), "theta", central = TRUE)
# G <- attr(p, "gradient")
# cbind(p, se = sqrt(rowSums(G %*% vcov(fit) * G)))
# ```

# %% [markdown]
# ## Other slices (optional)
#
# Move the slice, and try other vowels. Look for a place where the band is wide, and see what the map has there. Then look for a place with no frames at all where the band is *narrow*.

# %% alt="On the left, the map with the frames of hid marked and a dashed slice through them. On the right, the probability of hid along the slice: a peak on the left half, with a band that is widest at the far left, where frames are few." caption="The logit-scale band for hid, on the slice where the controls start." say="Try \"who'd\" at $c_2 = -6$: a narrow band, where there are no frames." show="stops vowel heed, hid, hood, who'd; stops c2 -6, -4.5, -3.25, -1.5, 0, 2" slide="Optional: a band can be narrow where there are no data"
def draw_slice(vowel, c2):
    band = delta_band(fit, line.assign(c2=c2), outcome=vowel)
    fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.6), sharex=True)
    plot_slice(left, vowel, c2)
    right.fill_between(c1, band["lower"], band["upper"], color=BLUE, alpha=0.25, lw=0)
    right.plot(c1, band["estimate"])
    left.set(xlabel=C1)
    right.set(
        xlabel=C1, ylabel=f"Probability of {WORDS[vowel - 1]}", ylim=(-0.03, 1.03)
    )


explore(
    draw_slice,
    vowel=widgets.Dropdown(options=[(w, i + 1) for i, w in enumerate(WORDS)], value=2),
    c2=widgets.FloatSlider(-1.5, min=-6, max=4, step=0.25),
)

# %% [markdown]
# Try "who'd" at $c_2 = -6$. The model is confident about the bottom right corner, where it has never seen a frame.<!--= delta_band(fit, {"c1": 4, "c2": -6}, 10)["lower"] > 0.95 --> The band assumes that the log-odds stay straight, even far from the data.

# %% [markdown] say=["$\\text{SE} \\approx \\sqrt{\\nabla g^\\top \\mathbf{V}\\, \\nabla g}$, with both in the same order.", "A central difference gives the gradient.", "For a ratio such as an LD50, use Fieller's interval.", "Build an interval where the function is straightest, then transform its ends.", "A band assumes that the model is right, so test the model."] tags=["takeaways"]
# ## Take-aways
#
# - The standard error of $g(\hat\theta)$ is about $\sqrt{\nabla g^\top \mathbf{V}\, \nabla g}$. The gradient and the covariance must be in the same order.
# - A central difference over a small fraction of a standard error gives the gradient.
# - For a ratio of coefficients, such as a log LD50, use Fieller's interval. If it is unbounded, the data do not determine the ratio.
# - Build an interval on the scale where the function is most nearly straight, then transform its ends. For a binary model that is the logit, and `get_prediction` does it.
# - A band assumes that the model is right, so test the model too.
#
# **New terms.** *Gradient:* the vector of partial derivatives. *Delta method:* a standard error from a straight-line approximation. *Finite difference:* a slope measured over a small step. *Fieller's interval:* the values of a ratio that a test does not reject. *Slice:* a line along which one covariate varies and the rest are held fixed. *Pointwise band:* a separate confidence interval at each point of a curve.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Weisberg, *Applied Linear Regression*, fourth edition, gives the delta method in the familiar setting of least squares. R's `car::deltaMethod` applies it with exact derivatives.
# - Venables and Ripley, *Modern Applied Statistics with S*, fourth edition, section 7.2<!-- given -->, analyses the budworms in R, and finds the dose for any share killed with `dose.p`.

# %% [markdown]
# [Lesson 10](10_bootstrap.ipynb) will make a band with no calculus, and [lesson 11](11_coverage.ipynb) will test how often the bands contain the truth. Practise with [homework 9](homework/hw09.ipynb).
