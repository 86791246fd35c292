# %% [markdown] say=["Chambers and Hastie give data on 81<!--= len(children) --> children.", "Some have **kyphosis**, a forward curve of the back.", "Does it depend on age, or on the size or place of the operation?"] slide="Which children are at risk after spinal surgery?"
# # 3. Kyphosis: a whole analysis
#
# *Let a smooth curve suggest a model, fit it, and read every line of its summary.*
#
# After surgery on the spine, some children have kyphosis, too much forward curve in the back. A surgeon wants to know which children are most at risk. Does it depend on their age, on the size of the operation, or on its place in the spine?
#
# So far the model was given. This time we must find one.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - plot a binary response, and use a smooth term to find the shape of an effect;
# - fit and interpret a quadratic term, and compare models by AIC;
# - read a model summary, and make a table of odds ratios.
#
# **You need:** odds ratios ([lesson 1](01_logit_model.ipynb)) and IRLS ([lesson 2](02_grouped_data.ipynb)).
#
# **Time:** about 50 minutes in class, or 120 minutes on your own.

# %%
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit, logit
from statsmodels.gam.api import BSplines, GLMGam

from course_lib import load, odds_ratios
from course_lib.figures import BLUE, GREY, ORANGE, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown]
# ## Look first
#
# The data come from Chambers and Hastie (1992). For each child we have `Age` in months, the `Number` of vertebrae (bones of the spine) operated on, and `Start`, the highest of them. Vertebrae are counted downwards, so a large `Start` means an operation low in the back.
#
# The outcome is recorded in words. Do not let software decide which word is the success. Make the column of zeros and ones yourself.

# %% say=["`Age` is in months, and `Number` counts the vertebrae (bones) operated on.", "`Start` is the highest of them. `y` is 1 for kyphosis."] show="rows 1-4" slide="Of 81 children, 17 had kyphosis"
children = load("kyphosis")
children["y"] = (children["Kyphosis"] == "present").astype(int)
children.head()

# %% [markdown]
# Of the 81<!--= len(children) --> children, 17<!--= children["y"].sum() --> had kyphosis. A trend is hard to see in two rows of points, so we also show the proportion with kyphosis in five bands of age. `pd.cut` makes the bands from their edges, and each band includes its upper edge.

# %% alt="Kyphosis, as zero or one, against age in months. Cases are concentrated at the middle ages. The proportion affected in five bands of age rises and then falls again." caption="Each mark is a child. The squares are the proportions with kyphosis in five bands of age." say="Can a straight line describe this?" slide="Look first: the risk rises with age, and then falls"
band = pd.cut(children["Age"], [0, 36, 72, 108, 144, np.inf], labels=False)
proportions = children.groupby(band)[["Age", "y"]].mean()

fig, ax = plt.subplots()
ax.plot(children["Age"], children["y"], "|", ms=12, label="one child")
ax.plot(proportions["Age"], proportions["y"], "s--", color=ORANGE, label="proportion")
ax.set(xlabel="Age (months)", ylabel="Kyphosis (1 is present)")
ax.legend(loc="center right")
plt.show()


# %% [markdown]
# The risk seems to rise and then fall.<!--= np.sign(np.diff(proportions["y"])) == [1, 1, -1, -1] --> A straight line in the log-odds cannot do both, but let us try one.

# %% answer="No. A rise and a fall can cancel." say="Age is only 1.7<!--= linear.tvalues['Age'] --> standard errors from zero. Should we drop it?" slide="A straight line finds little in age"
def fit_logit(formula, data=children):
    return smf.glm(formula, data, family=sm.families.Binomial()).fit()


linear = fit_logit("y ~ Age + Start + Number")
pd.DataFrame({"estimate": linear.params, "se": linear.bse}).round(4)

# %% [markdown]
# The coefficient of age is only 1.7<!--= linear.tvalues["Age"] --> standard errors from zero, so we might drop it. But a rise and a fall can cancel to give a small slope. We need to see the shape of the age effect, with the other two covariates held fixed.

# %% [markdown] say=["This is a **generalised additive model**.", "The log-odds $\\eta$ include a **spline** $f$: a weighted sum of ten fixed curves.", "A **penalty** of size $\\alpha$ limits its bending."] slide="A GAM lets the data draw the curve"
# ## Let the data draw the curve
#
# A **generalised additive model**, or **GAM**, replaces a straight-line term with a smooth function $f$ whose shape is estimated:
#
# $$\begin{aligned} \eta = \beta_0 &+ f(\text{Age}) \\ &+ \beta_1\,\text{Start} + \beta_2\,\text{Number} . \end{aligned}$$
#
# The function is a **spline**: a weighted sum of small, fixed curves along the age axis, called **basis functions**. Each is one more column of the design matrix, so this is still a logistic regression. The curve is centred on zero.
#
# With ten basis functions and so few cases, the curve would follow the random noise in the data. This is **overfitting**. To prevent it, we maximise $\log L$ minus a **penalty** for bending: a constant $\alpha$ times the curve's total squared second derivative. A straight line has no penalty.
#
# `BSplines` builds the basis functions, and `GLMGam` adds them to the model. You can copy the other arguments unchanged.

# %%
basis = BSplines(
    children[["Age"]], df=[10], degree=[3], include_intercept=True, constraints="center"
)


def fit_gam(log_alpha):
    return GLMGam.from_formula(
        "y ~ Start + Number",
        children,
        smoother=basis,
        alpha=10.0**log_alpha,
        family=sm.families.Binomial(),
    ).fit()


# %% [markdown] say=["The likelihood $L$ always prefers a more flexible curve.", "For a curve's parameters, count its **effective degrees of freedom** (edf).", "AIC is Akaike's information criterion. Lower is better."] slide="The AIC chooses the size of the penalty"
# How large should the penalty be? The likelihood cannot say, since it always prefers the more flexible curve. **Akaike's information criterion** (AIC) corrects for this by adding 2 for each parameter:
#
# $$\text{AIC} = -2\log L + 2 \times \text{parameters} .$$
#
# The model with the lowest AIC should predict new data best. Compare only models of the same data. A difference under 2 is small.
#
# A penalised curve cannot use its coefficients freely, so we count only its **effective degrees of freedom** (edf). These run from 1 for a straight line up to 9<!--= basis.basis.shape[1] --> with no penalty.
#
# The slider sets $\log_{10}\alpha$. Move it to the right and watch the curve become smoother. Which features remain, and where is the AIC lowest?

# %% alt="The estimated age term with a small penalty. It goes up and down through the middle ages and falls steeply at the oldest, inside a very wide band. The title gives the effective degrees of freedom and the AIC." answer="The small waves go and one peak stays. The AIC is lowest at 2.2<!--= gam.edf[3:].sum() --> edf." caption="A lightly penalised age term, where the slider starts. The band is two standard errors either side." show="stops log_alpha 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.25, 4.5, 4.75, 5, 5.5, 6, 7" slide="Raise the penalty. Which features remain?"
ages = np.arange(1, children["Age"].max() + 1)
age_columns = basis.transform(ages[:, None])


def plot_term(ax, fit, values, columns, names):
    """Draw the part of the log-odds that the named coefficients contribute."""
    term = columns @ fit.params[names].to_numpy()
    V = fit.cov_params().loc[names, names].to_numpy()
    se = np.sqrt((columns @ V * columns).sum(axis=1))
    ax.fill_between(values, term - 2 * se, term + 2 * se, color=BLUE, alpha=0.15, lw=0)
    ax.plot(values, term, color=BLUE)


def draw_smooth(log_alpha):
    fit = fit_gam(log_alpha)
    fig, ax = plt.subplots()
    plot_term(ax, fit, ages, age_columns, basis.col_names)
    ax.set(xlabel="Age (months)", ylabel="Contribution to the log-odds", ylim=(-9, 6))
    edf = fit.edf[3:].sum()  # skip the intercept, Start and Number
    ax.set_title(f"edf {edf:.1f}, AIC {fit.aic:.1f}")


explore(draw_smooth, log_alpha=widgets.FloatSlider(1, min=1, max=7, step=0.25))

# %% [markdown]
# The AIC falls as the small waves disappear, and rises when the main peak flattens. We choose the lowest.

# %%
log_alphas = np.arange(1, 7.25, 0.25)
best = log_alphas[np.argmin([fit_gam(value).aic for value in log_alphas])]
gam = fit_gam(best)
smooth_peak = ages[np.argmax(age_columns @ gam.params[basis.col_names])]

# %% [markdown]
# Here are its three terms, on one vertical scale.

# %% alt="Three panels on a common log-odds scale. The age term rises to a peak a little after 100 months. The term for the starting vertebra is a falling line, and the term for the number of vertebrae is a rising line." caption="The three terms of the GAM, each centred, with bands of two standard errors. Marks show where the data lie." say="The other two are straight because we made them so." slide="The smooth age term has one peak"
fig, axes = plt.subplots(1, 3, figsize=(7.4, 3.1), sharey=True)
plot_term(axes[0], gam, ages, age_columns, basis.col_names)
for ax, name in zip(axes[1:], ["Start", "Number"], strict=True):
    values = np.linspace(children[name].min(), children[name].max(), 100)
    plot_term(ax, gam, values, values[:, None] - children[name].mean(), [name])
units = {"Age": "months", "Start": "top vertebra", "Number": "of vertebrae"}
for ax, (name, unit) in zip(axes, units.items(), strict=True):
    ax.plot(children[name], np.full(len(children), -5.5), "|", color=GREY)
    ax.set_xlabel(f"{name} ({unit})")
axes[2].set_xticks([2, 4, 6, 8, 10])
axes[0].set_ylabel("Contribution to the log-odds")
plt.show()

# %% [markdown]
# The risk is lower for operations that start further down, and higher when more vertebrae are involved. Those two terms are straight because we made them so. (A centred line is zero at the mean, so its band has no width there.)
#
# The smooth age term has one peak, at 106<!--= smooth_peak --> months. The band is wide on the right, where there are few children. The curve uses 2.2<!--= gam.edf[3:].sum() --> effective degrees of freedom, which suggests that two ordinary coefficients would be enough.
#
# ## A quadratic in age
#
# The simplest curve with a peak is a parabola, so we add the square of age. The model is still linear in its coefficients, which is all that IRLS needs.

# %% say="Add `I(Age**2)`, and we have a formula that anyone can write down." show="digits 1" slide="A parabola does as well as the GAM"
quadratic = fit_logit("y ~ Age + I(Age**2) + Start + Number")
for name, fit in [("linear", linear), ("GAM", gam), ("quadratic", quadratic)]:
    print(f"{name:10} AIC = {fit.aic:.3f}")

# %% [markdown]
# The quadratic lowers the straight line's AIC by 5.0<!--= linear.aic - quadratic.aic -->, and does as well as the GAM<!--= quadratic.aic < gam.aic + 2 --> with a formula that anyone can write down.

# %% say="The model is at the top, and its coefficients are below." show="rows 3-8, 12-19" slide="The summary gives the model, and then its terms"
print(quadratic.summary())

# %% [markdown] say=["**Response, family and link:** `y`, binomial, logit.", "**Observations:** all 81<!--= quadratic.nobs -->. Incomplete rows are dropped with no warning.", "**Residual df:** 76<!--= quadratic.df_resid -->, the rows minus the coefficients.", "**Deviance:** 54.4<!--= quadratic.deviance -->. For ungrouped data it does not test the fit."] show="nothing" slide="First check that it is the model you meant"
# ## Reading the summary
#
# Start at the top left, and check that this is the model you meant. The response is `y`, the family is binomial, and the **link function**, which turns the probability into the linear predictor, is the logit.
#
# On the right, four lines matter most. The optional section explains the others.
#
# | Line | What it says |
# |---|---|
# | No. Observations | All 81<!--= quadratic.nobs --> rows were used. Check this, because rows with missing values are dropped with no warning ([lesson 23](23_missing_data.ipynb) will return to this). |
# | Df Residuals | The rows minus the coefficients: 76<!--= quadratic.df_resid -->. |
# | Log-Likelihood | The height of the peak, −27.214<!--= quadratic.llf -->. |
# | Deviance | The distance from a perfect fit, 54.428<!--= quadratic.deviance -->. For ungrouped data a perfect fit has $L = 1$, so this is just $-2\log L$. Comparing it with its df says nothing about the fit, as [lesson 4](04_deviance.ipynb) will show. |

# %% [markdown] say=["Call the result $z$. If the true coefficient is zero, $z$ is roughly standard normal.", "`Start`: $z = -2.9$<!--= quadratic.tvalues['Start'] -->, with a p-value of 0.004<!--= quadratic.pvalues['Start'] -->."] slide="The Wald test divides an estimate by its standard error"
# In the lower table, `z` is the estimate divided by its standard error. If the true coefficient were zero, `z` would be roughly standard normal, and `P>|z|` is the probability of a value at least so far from zero. This is the **Wald test**.
#
# The last two columns are the 95% **Wald interval**, the estimate ± 1.96 standard errors. A report gives odds ratios, so we exponentiate the estimate and both ends.

# %% say="Take estimate \u00b1 1.96 standard errors, and exponentiate." show="code; output; digits 2" slide="A table of odds ratios, by hand"
terms = ["Start", "Number"]
b, margin = quadratic.params[terms], 1.96 * quadratic.bse[terms]
log_ratios = pd.DataFrame({"estimate": b, "lower": b - margin, "upper": b + margin})
by_hand = np.exp(log_ratios)
by_hand.round(3)

# %% [markdown]
# In this model, starting one vertebra lower multiplies the odds by 0.82<!--= by_hand["estimate"]["Start"] -->. The interval for `Number` includes 1, so its evidence is weaker. The course's `odds_ratios` makes the same table.

# %%
odds_ratios(quadratic).loc[terms].round(3)

# %% [markdown] say=["Age $x$ cannot change while its square is held fixed.", "The parabola $\\beta_1 x + \\beta_2 x^2$ turns at $x = -\\beta_1/(2\\beta_2)$.", "The risk peaks at **103**<!--= -quadratic.params.iloc[1] / (2 * quadratic.params.iloc[2]) --> months."] slide="Read the two age terms together"
# We left out the two age coefficients, which we shall call $\beta_1$ and $\beta_2$. They must be read together, since age cannot change while its square is held fixed. A parabola $\beta_1 x + \beta_2 x^2$ turns at $x = -\beta_1/(2\beta_2)$, which here is 103<!--= -quadratic.params.iloc[1] / (2 * quadratic.params.iloc[2]) --> months.

# %% [markdown] say=["Add a square in `Start`, and the **interaction** (product) of `Age` and `Number`.", "The AIC falls by 7.8<!--= quadratic.aic - larger.aic -->.", "But 17<!--= children['y'].sum() --> cases for six coefficients is under three **events per variable**."] slide="Check the model before you report it"
# ## Check the model before you report it
#
# We assumed that `Start` is straight, and that `Number` has the same odds ratio at every age. To check, we add a square and an **interaction**, which is the product of two covariates. We draw both models as probabilities.

# %% alt="Fitted probability of kyphosis against age, in two models. Every curve peaks a little after 100 months. Starting at vertebra 5 has a much higher risk than starting at 15, especially in the larger model." caption="The fitted risk after an operation on four vertebrae." say="The models agree on the pattern, but not on the numbers." slide="Give the surgeon probabilities"
larger = fit_logit("y ~ Age + I(Age**2) + Start + I(Start**2) + Number + Age:Number")

fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.2), sharey=True)
models = {"Quadratic": quadratic, "Larger": larger}
for ax, (name, fit) in zip(axes, models.items(), strict=True):
    for start, dashes in [(5, "-"), (15, "--")]:
        cases = pd.DataFrame({"Age": ages, "Start": start, "Number": 4})
        ax.plot(ages, fit.predict(cases), dashes, label=f"Start {start}")
    ax.set(xlabel="Age (months)", ylim=(0, 1), title=f"{name}: AIC {fit.aic:.1f}")
axes[0].set_ylabel("Probability of kyphosis")
axes[0].legend()
plt.show()

# %% [markdown]
# The larger model's AIC is lower by 7.8<!--= quadratic.aic - larger.aic -->, so the quadratic is too simple. Its odds ratios are only rough summaries: in the larger model, `Number` matters much more for young children.<!--= larger.params["Age:Number"] < 0 < larger.params["Number"] --> At the worst age, the larger model gives a risk of 83%<!--= larger.predict(cases.assign(Start=5)).max() --> for `Start` 5, and 7%<!--= larger.predict(cases).max() --> for `Start` 15. The quadratic gives 62%<!--= quadratic.predict(cases.assign(Start=5)).max() --> and 18%<!--= quadratic.predict(cases).max() -->.
#
# Neither model is precise. Count the children with the rarer outcome, and divide by the number of coefficients, not counting the intercept. This is the number of **events per variable**. A rough rule asks for at least 10, and our two models have 4.25<!--= children["y"].sum() / quadratic.df_model --> and 2.8<!--= children["y"].sum() / larger.df_model -->. With so few, coefficients tend to be too far from zero.

# %% [markdown] say=["Multiply its p-value by the number of terms that you could have chosen.", "We had six. For the square of age, 0.037<!--= quadratic.pvalues.iloc[2] --> becomes 0.22<!--= 6 * quadratic.pvalues.iloc[2] -->."] slide="Correct the test of a term that you chose by looking"
# We also chose terms by looking, and the best of several tests is often significant by chance. So multiply such a p-value by the number of terms that you *could* have chosen. This is the **Bonferroni correction**. We had three squares and three products, so for the square of age 0.037<!--= quadratic.pvalues.iloc[2] --> becomes 0.22<!--= 6 * quadratic.pvalues.iloc[2] -->. The peak is not proved.
#
# Report what both models show. Operations high in the back have more risk than low ones. With four vertebrae, the risk seems highest between eight and ten years of age.<!--= all(96 < ages[model.predict(cases).argmax()] < 120 for model in [quadratic, larger]) --> [Lesson 18](18_effects.ipynb) will give intervals for such risks.

# %% [markdown]
# ### Which children surprise the model?
#
# We return to the quadratic model. Take the probability that it gave to a child's outcome. That child adds −2 times its log to the deviance. The **deviance residual** is the square root of this amount, with a plus sign for kyphosis and a minus sign otherwise.

# %% say=["Each is \u00b1 the square root of one child's part of the deviance.", "Check the records, but unlikely things do happen."] show="columns Kyphosis, Age, Number, Start, p, residual" slide="Deviance residuals find the children who surprise us"
residuals = quadratic.resid_deviance
extremes = [residuals.idxmin(), residuals.idxmax()]
children.assign(p=quadratic.fittedvalues, residual=residuals).loc[extremes].round(2)

# %% [markdown]
# The first child had no kyphosis, despite a fitted risk of 92%<!--= quadratic.fittedvalues[extremes[0]] -->, and the second had it with a risk of 6%<!--= quadratic.fittedvalues[extremes[1]] -->. Check such rows against the records, but remember that unlikely things do happen.

# %% [markdown] answer=["\u2018Absent\u2019, which comes first in the alphabet.", "Given `True` and `False`, it takes `False`."] say="The column says \u2018absent\u2019 or \u2018present\u2019. Which does `glm` take as the success?" tags=["trap"]
# ### Trap: a response in words
#
# Given a column of text, `glm` takes the first level in alphabetical order as the success. Here that is "absent". Given `True` and `False`, it takes `False`. R does the opposite, taking a factor's second level or `TRUE`, and it refuses plain text.

# %% say="Make the zeros and ones yourself, with `.astype(int)`." show="digits 2" slide="The fit is as good, but every sign is reversed"
children["present"] = children["Kyphosis"] == "present"
for response in ["y", "Kyphosis", "present"]:
    fit = fit_logit(f"{response} ~ Age + I(Age**2) + Start + Number")
    print(f"{response:9} Start {fit.params['Start']:7.4f}   AIC {fit.aic:.3f}")

# %% [markdown]
# The fit is equally good, but every sign is reversed. We would tell the surgeon that the safest operations were the most dangerous.

# %% [markdown] answer=["Only the first.", "In Python, `^` is \u2018exclusive or\u2019.", "Outside `I()`, `Age**2` is just `Age`."] say="Which of `I(Age**2)`, `I(Age^2)` and `Age**2` adds a square?" tags=["trap"]
# ### Trap: two ways to lose a square
#
# In R you would write `I(Age^2)`. In Python `^` is "exclusive or", a different operation that gives no error on whole numbers. And outside `I()`, the formula language reads `Age**2` as the interaction of age with itself. It treats that as just age.

# %% say="Write `I(Age**2)`, and count your coefficients." show="digits 1" slide="All three run with no error"
for square in ["I(Age**2)", "I(Age^2)", "Age**2"]:
    fit = fit_logit(f"y ~ Age + {square} + Start + Number")
    print(f"{square:10} {len(fit.params)} coefficients   deviance {fit.deviance:.3f}")

# %% [markdown]
# The second has a meaningless column, and the third is our straight-line model again.<!--= np.isclose(fit.deviance, linear.deviance) --> Write `I(Age**2)`, and count your coefficients.
#
# ## Try it

# %% [markdown] answer=["She has left out the square.", "A year multiplies the odds by 2.00 at age two, and 0.64<!--= one_year --> at twelve."] say="A colleague exponentiates the coefficient of `Age`: \u2018each month multiplies the odds by 1.085<!--= np.exp(quadratic.params['Age']) -->\u2019. What is wrong?" tags=["exercise"]
# **1. The odds ratio for age.** A colleague exponentiates the coefficient of `Age` and writes that each month multiplies the odds by 1.085<!--= np.exp(quadratic.params["Age"]) -->. What is wrong? Find the odds ratio for one more year, starting from 24 months and from 144.
#
# <details><summary>Answer</summary>
#
# She has left out the square, so her figure is near the truth only for a newborn. Going from age $a$ to age $b$ adds $\beta_1(b - a) + \beta_2(b^2 - a^2)$ to the log-odds.
#
# ```python
# b1, b2 = quadratic.params.iloc[1:3]
# a = np.array([24, 144])
# one_year = np.exp(b1 * 12 + b2 * ((a + 12) ** 2 - a**2))
# print(one_year.round(2))
# ```
#
# The odds ratios are 2.00 and 0.64<!--= one_year -->. A year doubles the odds for a two-year-old, and lowers them for a twelve-year-old.
#
# </details>

# %% [markdown] answer=["Only the intercept and the linear term, which now has $p = 0.82$<!--= centred.pvalues.iloc[1] -->.", "That is the slope near the peak of the same curve.", "Keep the linear term whenever you keep the square."] say="Replace age by `Age - 100` in both of its terms. Which results change?" tags=["exercise"]
# **2. Move the origin.** Replace age by `Age - 100` in both of its terms. Which results change? Has age stopped mattering?
#
# <details><summary>Answer</summary>
#
# ```python
# centred = fit_logit("y ~ I(Age - 100) + I((Age - 100) ** 2) + Start + Number")
# print(centred.summary())
# ```
#
# Only the intercept and the linear term change.<!--= np.allclose(centred.params.iloc[2:], quadratic.params.iloc[2:]) --> The deviance is still 54.428<!--= centred.deviance -->, because this is the same parabola. But the linear term now has $p = 0.82$<!--= centred.pvalues.iloc[1] -->, because it is the slope at 100 months, near the flat top of the curve. Its test depends on where we put zero, so keep the linear term whenever you keep the square.
#
# </details>

# %% [markdown] answer="Its AIC advantage falls from 5.5 to 1.2<!--= gains -->. Much of the evidence is one child." say="Leave out the child with the most negative residual. Does `Age:Number` still help?" tags=["exercise"]
# **3. One child.** How much does `Age:Number` alone lower the quadratic model's AIC? Repeat without the child with the most negative residual.
#
# <details><summary>Answer</summary>
#
# ```python
# formula, gains = quadratic.model.formula, []
# for rows in [children, children.drop(extremes[0])]:
#     gains.append(fit_logit(formula, rows).aic - fit_logit(formula + " + Age:Number", rows).aic)
# print(np.round(gains, 1))
# ```
#
# The gain falls from 5.5 to 1.2<!--= gains -->. With few events, one child can supply much of the evidence. Keep the child, but report the interaction as something for another study to check.
#
# </details>

# %% [markdown] say="In R, `s()` makes a smooth term." show="code" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# children <- read.csv("data/kyphosis.csv")
# children$y <- as.integer(children$Kyphosis == "present")
# smooth <- mgcv::gam(y ~ s(Age) + Start + Number, binomial, children)
# plot(smooth, all.terms = TRUE, pages = 1)
#
# quadratic <- glm(y ~ Age + I(Age^2) + Start + Number, binomial, children)
# summary(quadratic)
# exp(confint.default(quadratic))
# ```

# %% [markdown]
# ## Details of the output (optional)
#
# ### The rest of the summary
#
# | Line | What it says |
# |---|---|
# | No. Iterations | IRLS took 6<!--= quadratic.fit_history["iteration"] --> steps. Dozens would suggest a problem. |
# | Covariance Type | "Nonrobust" means that the standard errors come from the Fisher information, as in lesson 2. |
# | Df Model | There are $k = 4$<!--= quadratic.df_model --> coefficients besides the intercept. |
# | Scale | The **dispersion**, a multiplier for the variance $p(1 - p)$. It is assumed to be 1, not estimated. |
# | Pearson chi2 | Another measure of fit: the sum of the squares of $y_i - \hat p_i$, each divided by its variance. |
# | Pseudo R-squ. (CS) | Cox and Snell's version of $R^2$, built from likelihoods. |
#
# The summary shows few digits for the square. Its coefficient is −0.00039649, with a standard error of 0.00019047<!--= quadratic.params.iloc[2], full["se"].iloc[2] -->. R's summary prints three more things.

# %%
print(f"null deviance {quadratic.null_deviance:.3f}   AIC {quadratic.aic:.3f}")
print("residuals", np.percentile(residuals, [0, 25, 50, 75, 100]).round(3))

# %% [markdown]
# The **null deviance**, 83.234 on 80<!--= quadratic.null_deviance, quadratic.nobs - 1 --> df, is the deviance with an intercept alone. The AIC, 64.428<!--= quadratic.aic -->, is $-2\log L$ plus twice our five coefficients. The last line gives the extremes and quartiles of the deviance residuals.
#
# ### Why printed results differ
#
# Older printed output for this very model gives the intercept a standard error of 2.0478<!--= early["se"].iloc[0] -->, and ours is 2.0549<!--= quadratic.bse.iloc[0] -->. IRLS never reaches the peak exactly, so every program needs a rule for stopping. R starts from $p_i = (r_i + 0.5)/(n_i + 1)$, and stops when the deviance $D$ has almost stopped changing:
#
# $$\frac{|D_{\text{new}} - D_{\text{old}}|}{|D_{\text{new}}| + 1/10} < \epsilon .$$
#
# Today the tolerance $\epsilon$ is $10^{-8}$, but the older output corresponds to $10^{-4}$, which in R is `control = glm.control(epsilon = 1e-4)`. Let us put this rule into lesson 2's algorithm, with every $n_i = 1$.

# %%
X, y = quadratic.model.exog, children["y"].to_numpy()


def deviance_residuals(p):
    return np.sign(y - p) * np.sqrt(-2 * np.log(np.where(y == 1, p, 1 - p)))


def irls(epsilon):
    p = (y + 0.5) / 2
    deviances = [np.sum(deviance_residuals(p) ** 2)]
    for _ in range(25):
        w = p * (1 - p)
        V = np.linalg.inv((X.T * w) @ X)
        beta = V @ (X.T * w) @ (logit(p) + (y - p) / w)
        p = expit(X @ beta)
        deviances.append(np.sum(deviance_residuals(p) ** 2))
        if abs(deviances[-1] - deviances[-2]) / (deviances[-1] + 0.1) < epsilon:
            table = {"estimate": beta, "se": np.sqrt(np.diag(V))}
            return pd.DataFrame(table, quadratic.params.index), len(deviances) - 1
    raise RuntimeError("The deviance was still changing after 25 steps.")


# %% [markdown]
# As in R, the standard errors come from the last step's `V`. We try a loose tolerance and a strict one.

# %%
pd.set_option("display.precision", 7)
(early, early_steps), (full, full_steps) = irls(1e-4), irls(1e-12)
pd.concat({f"{early_steps} steps": early, f"{full_steps} steps": full}, axis=1).round(7)

# %% [markdown]
# The right-hand pair agrees with our summary, and the left-hand pair, stopped after 5<!--= early_steps --> steps, is the older output. The estimates differ by at most about 0.0001<!--= (early - full)["estimate"].abs().max() -->, so why does a standard error differ by as much as 0.007<!--= (early - full)["se"].abs().max() -->? Because `V` was computed from the weights that went *into* the last step.
#
# Here are the residuals after the early stop.

# %%
early_residuals = deviance_residuals(expit(X @ early["estimate"].to_numpy()))
early_quartiles = np.percentile(early_residuals, [0, 25, 50, 75, 100])
print(early_quartiles.round(5))

# %% [markdown]
# To three decimals they are unchanged.<!--= np.array_equal(early_quartiles.round(3), np.percentile(quadratic.resid_deviance, [0, 25, 50, 75, 100]).round(3)) --> When two programs disagree in a late decimal, suspect the stopping rule. When they disagree in the first, suspect that they were given different models, or that the likelihood has no peak.

# %% [markdown] say=["Code the response as 0 and 1 yourself, and plot it first.", "A small slope does not mean no effect. A GAM shows the shape.", "Read a square with its linear term, and report probabilities.", "With few events, report what several models agree on.", "Correct the p-value of a term that you chose by looking."] tags=["takeaways"]
# ## Take-aways
#
# - Code the response as 0 and 1 yourself, and plot it before you fit.
# - A small slope does not mean no effect. A GAM shows the shape of a term, and often suggests a simple formula for it.
# - Read a square together with its linear term, and report probabilities.
# - With few events per variable, report only what several models agree on. Correct the p-value of a term that you chose by looking.
#
# **New terms.** *GAM:* a model whose linear predictor is a sum of smooth terms. *Effective degrees of freedom:* the number of parameters that a penalised curve really uses. *AIC:* $-2\log L$ plus twice the number of parameters. *Link function:* the function that turns $p$ into $\eta$. *Wald test:* a comparison of an estimate with its standard error. *Deviance residual:* the signed square root of one row's part of the deviance. *Events per variable:* cases of the rarer outcome for each coefficient. *Bonferroni correction:* multiplying a p-value by the number of possible tests.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - James, Witten, Hastie and Tibshirani, *An Introduction to Statistical Learning*, chapter 7. An easy introduction to splines and GAMs.
# - Wood (2017), *Generalized Additive Models: An Introduction with R*. The theory of penalties and effective degrees of freedom, by the author of R's mgcv.

# %% [markdown]
# [Lesson 6](06_submodels.ipynb) will test the quadratic model's terms. Practise with [homework 3](homework/hw03.ipynb).
