# %% [markdown] say="A study of households in Bangladesh whose wells held arsenic. We know who switched to a safe well, and how far away it was." slide="How many more would switch if a safe well were near?"
# # 18. Effects: answers in probabilities
#
# *Turn coefficients into changes in probability, average them over the people in a study, and say how sure you are.*
#
# The water in many wells in Bangladesh contains natural arsenic, which causes cancer and other diseases. The level varies from well to well, so a family with an unsafe well often has a neighbour with a safe one. The cheapest solution is to test the wells and ask people to switch. But water is heavy. How much does the walk discourage them?
#
# A logistic regression will answer that 100 metres multiplies the odds of switching by 0.41<!--= np.exp(fit.params["dist"]) -->. A planner who must decide where to put new wells cannot use that. She wants to know how many more households in a hundred would switch.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - read a coefficient as a change in probability, by dividing by four;
# - compute average marginal effects and standardised risks, with intervals;
# - describe an interaction in log-odds and in probability;
# - report a table and a figure of probabilities.
#
# **You need:** odds ratios ([lesson 1](01_logit_model.ipynb)), the covariance of the estimates ([lesson 2](02_grouped_data.ipynb)) and interactions ([lesson 6](06_submodels.ipynb)).
#
# **Time:** about 50 minutes in class, or 100 minutes on your own.

# %%
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special

from course_lib import (
    anova,
    delta_band,
    delta_method,
    load,
    spline,
    standardise,
)
from course_lib.figures import BLUE, GREY, ORANGE, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown] say=["Wells were tested, and labelled safe or unsafe.", "Years later, 3020<!--= len(wells) --> households with unsafe wells were followed up.", "They were not chosen by outcome, so we can estimate probabilities.", "Nobody was assigned a distance, so the effects may not be causal."] slide="Who switched to a safe well?"
# ## The study
#
# Researchers tested the wells in one area of Araihazar, labelled each as safe or unsafe, and encouraged the users of unsafe wells to switch. Several years later they found out who had. Gelman and Hill (2007) give the results for 3020<!--= len(wells) --> households, all of which began with an unsafe well.
#
# The households were not chosen by whether they switched. That matters, because a study that picks its rows by their outcome cannot estimate a probability by itself. Nobody was assigned a distance, so "effect" will mean a comparison between households with the same other covariates. It is causal only if there is no other confounder. Neighbours also influence each other, and we cannot allow for that, so our intervals may be somewhat too narrow.
#
# `arsenic` is the level in the old well, in hundreds of micrograms per litre, where 0.5 was the limit for "safe". `education` is the years of schooling of the head of the household. We measure the distance to the nearest known safe well in hundreds of metres, and call it `dist`.

# %% say="`dist` is in hundreds of metres, and `y` is 1 for a switch." show="columns y, dist, arsenic, education; digits 2" slide="One row for each household"
wells = load("wells")
wells["y"] = (wells["switch"] == "yes").astype(int)
wells["dist"] = wells["distance"] / 100
wells.head().round(2)

# %% alt="Two panels of the share of households that switched, in ten bins. The share falls with distance, most clearly in the furthest bins. It rises with arsenic, steeply at first and then more slowly." caption="The share that switched, in ten bins of about 300 households." slide="Switching falls with distance, and rises with arsenic"
LABELS = {"distance": "Distance to a safe well (m)", "arsenic": "Arsenic (100 µg/L)"}
fig, axes = plt.subplots(1, 2, sharey=True)
for ax, (name, label) in zip(axes, LABELS.items(), strict=True):
    bins = wells.groupby(pd.cut(wells[name].rank(), 10, labels=False))
    ax.plot(bins[name].mean(), bins["y"].mean(), "o")
    ax.set(xlabel=label, xlim=(0, None), ylim=(0, 1))
axes[0].set_ylabel("Share that switched")
plt.show()


# %% [markdown]
# In all, 58%<!--= wells["y"].mean() --> switched. The share falls with distance, though mostly in the furthest bins, and rises with arsenic. Neither pattern looks straight. We learn the methods with straight lines, which keep the arithmetic simple, and improve the model before we report.

# %% say="A first model, with straight lines. What does it mean in households?" show="digits 3" slide="The coefficients are changes in log-odds"
def fit_wells(terms):
    return smf.glm(f"y ~ {terms}", wells, family=sm.families.Binomial()).fit()


fit = fit_wells("dist + arsenic + education")
pd.DataFrame({"estimate": fit.params, "se": fit.bse}).round(5)


# %% [markdown] say="$p$ is the probability, and $\\beta_j$ the coefficient of $x_j$. At $p = 1/2$, 100 m lowers $p$ by about 22<!--= -25 * fit.params['dist'] --> percentage points." slide="The slope is at most a quarter of the coefficient"
# ## Divide by four
#
# Another 100 m lowers the log-odds of every household by 0.896<!--= -fit.params["dist"] -->. It cannot lower every probability equally, because a probability near zero cannot fall much. The logistic function has slope $p(1 - p)$, so by the chain rule
#
# $$\frac{\partial p}{\partial x_j} = \beta_j\, p\,(1 - p) .$$
#
# This slope is the **marginal effect** of $x_j$. Take care: here "marginal" means "for a small change", as in economics. In [lesson 17](17_confounding.ipynb) it meant "not conditional on the covariates".
#
# The factor $p(1 - p)$ is largest at $p = 1/2$, where it is one quarter. This gives the divide-by-four rule: *one unit of a covariate changes the probability by at most a quarter of its coefficient.* Here 100 m lowers it by at most 22<!--= -25 * fit.params["dist"] --> **percentage points**. Always say "points" for a difference of two percentages. A fall from 60 to 40 in a hundred is 20 points, but it is a fall of one third.
#
# The figure draws the tangent for one household. Find where it is steepest. Then raise the arsenic to its highest level.

# %% alt="The fitted probability of switching falls along a gentle S-shaped curve as distance grows. A dashed tangent touches it at two hundred metres, where the curve has begun to flatten." caption="The marginal effect of distance for one household, whose head had five years of school." show="stops metres 0, 50, 100, 200, 300; stops arsenic 0.5, 1.5, 3, 5, 8" slide="One coefficient, but a different slope for everyone"
def draw_tangent(metres, arsenic):
    household = {"arsenic": arsenic, "education": 5}
    grid = np.linspace(0, 3.4, 100)
    height = fit.predict(pd.DataFrame({"dist": [metres / 100], **household}))[0]
    slope = fit.params["dist"] * height * (1 - height)
    step = np.array([-1.5, 1.5])
    fig, ax = plt.subplots()
    ax.plot(100 * grid, fit.predict(pd.DataFrame({"dist": grid, **household})))
    ax.plot(metres + 100 * step, height + slope * step, "--", color=ORANGE)
    ax.plot(metres, height, "s", color=ORANGE)
    ax.set(xlabel=LABELS["distance"], ylabel="Probability of switching")
    ax.set(xlim=(0, 340), ylim=(0, 1))
    ax.set_title(f"p = {height:.2f}: the slope is {100 * slope:.1f} points per 100 m")


explore(
    draw_tangent,
    metres=widgets.IntSlider(200, min=0, max=300, step=25),
    arsenic=widgets.FloatSlider(1.5, min=0.5, max=8, step=0.5),
)


# %% [markdown] say="This is the **average marginal effect** (AME), over $N$ households with probabilities $p_i$." slide="Average the slope over the households"
# With much arsenic and a safe well nearby, nearly everyone switches, and a few more metres hardly matter. The coefficient is the same, but the household is on a flat part of the curve.
#
# ## The average marginal effect
#
# Every household has its own slope, and we want one number. So we take the mean of the slopes. That is the **average marginal effect**:
#
# $$\text{AME}_j = \frac{1}{N} \sum_{i=1}^{N} \beta_j\, p_i (1 - p_i) .$$
#
# We write it as a function of the coefficients, because the interval will need that.

# %% say="Each is a change in probability per unit of the covariate." show="code; rows 1-3; output; digits 3" slide="By hand, it takes two lines"
def average_slopes(beta):
    p = special.expit(fit.model.exog @ beta)
    return beta.drop("Intercept") * np.mean(p * (1 - p))


print(average_slopes(fit.params).round(6).to_string())

# %% [markdown]
# In this model the probability falls on average by 20.5<!--= -100 * ame["estimate"]["dist"] --> points per 100 m. Dividing by four came close, because most of these probabilities are near one half.
#
# How precise is that? It is a function of the estimates, whose covariance $\mathbf{V}$ we know. The **delta method** of [lesson 9](09_delta_method.ipynb) treats such a function as a straight line near the estimates, and so finds its standard error. `delta_method` does this for any function, and adds a 95% interval. statsmodels' `get_margeff` agrees.

# %% say="It finds the standard error of any smooth function of the coefficients." show="output 2; digits 3" slide="The delta method adds an interval"
ame = delta_method(average_slopes, fit.params, fit.cov_params())
print("Same errors:", np.allclose(ame["se"], fit.get_margeff().margeff_se))
ame.round(4)


# %% [markdown] say="$\\bar p(a)$ is the **standardised risk** at distance $a$. The method is also called the **g-formula**." slide="Give everyone the same distance, and average"
# An average effect depends on the people that we average over. In a district with much more arsenic it would be smaller, even with the same coefficients. So say who they were. This interval is for these households, with their covariates fixed.
#
# ## Standardised risks
#
# A slope describes a small step. The planner is asking about a large one. What share would switch if every household had a safe well 20 m away, and what share at 100 m? Copy the table, set everyone's distance to $a$, keep their other covariates, predict, and take the mean:
#
# $$\bar p(a) = \frac{1}{N} \sum_{i=1}^{N} p(\text{dist} = a,\ \text{arsenic}_i,\ \text{education}_i) .$$
#
# This is a **standardised risk**. ("Risk" means the probability of the outcome, even a good outcome.) The method is called standardisation, or the **g-formula**. Two such risks have the same mix of arsenic and education, so those covariates cannot explain their difference. The method also suits a yes-or-no covariate, which has no small steps. [Lesson 25](25_weighting.ipynb) estimates such risks in a second way, with weights.
#
# We copy the design matrix, which holds only the rows that were fitted. The original table might also hold rows that the fit dropped for missing values. As in [lesson 16](16_tables.ipynb), a ratio gets its interval on the log scale.

# %% say="Copy the rows, set the distance, predict, and average." show="code; rows 1-4; output; digits 3" slide="Standardisation by hand"
def risk(beta, dist):
    X = pd.DataFrame(fit.model.exog, columns=fit.params.index)
    X["dist"] = dist
    return special.expit(X @ beta).mean()


def comparison(beta):
    far, near = risk(beta, 1), risk(beta, 0.2)
    return pd.Series({"difference": near - far, "log ratio": np.log(near / far)})


by_hand = delta_method(comparison, fit.params, fit.cov_params())
print(f"100 m: {risk(fit.params, 1):.4f}   20 m: {risk(fit.params, 0.2):.4f}")
print("ratio's limits:", np.exp(by_hand.iloc[1, 2:].to_numpy()).round(4))
by_hand.round(4)

# %% [markdown]
# The two risks come from the same coefficients, so their errors are correlated. That is why we apply the delta method to the difference itself.
#
# Usually we want the risk in the population, and our households are only a sample from it. Another sample would have another mix of arsenic and education. So we add the variance of a mean: the variance of the $N$ predictions, divided by $N$. That matters most when the covariates are strong, and more for a risk than for a difference.
#
# From here on we use `standardise`, which does all this for any formula. Its `.table` holds the risks. Its `.difference` and `.ratio` compare each later value with the first.

# %% say="The risks at 100 m and 20 m, their difference and their ratio. The errors also allow for the sampling of the households." show="code; output; digits 3" slide="The library does it in one line"
risks = standardise(fit, "dist", [1, 0.2])
risks


# %% [markdown]
# In this model, a near well makes switching 1.36<!--= risks.ratio["estimate"] --> times as likely, although it multiplies each household's odds by 2.05<!--= np.exp(-0.8 * fit.params["dist"]) -->.
#
# For a subgroup, give a condition, as in `weights=wells["arsenic"] > 2`. If you have a table of the whole population, give it as `data=`. Its rows are then taken as fixed.

# %% [markdown] say=["It changes one column of the design matrix at a time: arsenic, but not its square.", "It reports 0.201<!--= naive_slope -->, but the average slope is 0.139<!--= true_slope -->.", "Add a tiny step to the column in the **data**, and predict again."] tags=["trap"]
# ### Trap: `get_margeff` does not know that columns are related
#
# Suppose that the model includes the square of arsenic. `get_margeff` changes one column of the design matrix at a time. So it raises arsenic while it holds the square fixed, which is impossible. It gives no warning, and it makes the same mistake with a product term.
#
# The safe method works for any formula. Write the square or the product in the formula, and not as a column of its own, which would stay behind in the same way. Then add a tiny step to the covariate in the *data*, predict again, and divide the mean change by the step. This is called a finite difference.

# %% say="The square changes too, because the formula computes it again." show="code; rows 1-3; output" slide="Change the data, and every term follows"
def mean_slope(model, column, step=1e-6):
    moved = wells.assign(**{column: wells[column] + step})
    return (model.predict(moved) - model.predict(wells)).mean() / step


curved = fit_wells("dist + arsenic + I(arsenic**2)")
naive_slope = curved.get_margeff().summary_frame().loc["arsenic", "dy/dx"]
true_slope = mean_slope(curved, "arsenic")
print(f"get_margeff {naive_slope:.4f}   finite difference {true_slope:.4f}")

# %% [markdown]
# Here `get_margeff` is 44%<!--= naive_slope / true_slope - 1 --> too large. With another curve it could even have the wrong sign.
#
# ## Check the model before you report
#
# An average of predictions is only as good as the model. So we try two more flexible models. In a formula, `spline(x)` replaces a straight line by a smooth curve. [Lesson 24](24_whole_analysis.ipynb) will explain how. The second model has curves in education and arsenic, and lets the slope of distance depend on education. The third also has a curve in distance.

# %% say="`flexible` adds curves and an interaction. The slope is per 100 m. The gain compares 20 m with 100 m." show="digits 3" slide="The slope depends on the model, and the gain much less"
ARSENIC = " + spline(np.log(arsenic))"
flexible = fit_wells("dist * spline(education)" + ARSENIC)
bent = fit_wells("spline(dist) + spline(education) + dist:spline(education)" + ARSENIC)

models = {"straight": fit, "flexible": flexible, "curve in distance": bent}
checks = pd.DataFrame({"AIC": [model.aic for model in models.values()]}, list(models))
for name, model in models.items():
    checks.loc[name, "slope"] = mean_slope(model, "dist")
    gain = standardise(model, "dist", [1, 0.2]).difference
    checks.loc[name, "gain"] = gain["estimate"].item()
checks.round(3)

# %% [markdown]
# A lower AIC is better. The straight lines fit far worse than the curves, so we shall report `flexible`. The evidence for a curve in distance is weak (likelihood-ratio test, $p = 0.10$<!--= anova(flexible, bent)["p_value"].iloc[1] -->).
#
# Yet that curve changes the average slope from 22<!--= -100 * checks["slope"].iloc[1] --> to 14<!--= -100 * checks["slope"].iloc[2] --> points per 100 m. Many households live very near a safe well, where the shape of the curve is uncertain. The gain from a near well stays between 17<!--= 100 * checks["gain"].min() --> and 19<!--= 100 * checks["gain"].max() --> points in all three models. So we report the gain. With other data, a wrong shape can bias a difference too, and no interval allows for that. So give each important numerical covariate a spline, unless you have too few events.
#
# ## An interaction on two scales
#
# Does distance discourage everyone equally? The question has two meanings. In log-odds, our first model says yes by assumption. In probability it says no: the slider showed that the effect of distance depended on arsenic, without any product term. So when you speak of an interaction, name the scale.
#
# `flexible` has products of distance and education. We test them, and look at both scales.

# %% alt="Two panels against distance, for no schooling and for twelve years. With no schooling the log-odds fall along a straight line, and the probability along a gentle curve. With twelve years both stay level." caption="The flexible model, at an arsenic level of one and a half." slide="Distance matters less with more schooling, on both scales"
grid = np.linspace(0, 2, 21)
fig, (left, right) = plt.subplots(1, 2)
for years, colour, dashes in [(12, ORANGE, "--"), (0, BLUE, "-")]:
    rows = pd.DataFrame({"dist": grid, "arsenic": 1.5, "education": years})
    curve = flexible.predict(rows)
    left.plot(100 * grid, special.logit(curve), dashes, c=colour)
    right.plot(100 * grid, curve, dashes, c=colour, label=f"{years} years")
left.set(xlabel="Distance (m)", ylabel="Log-odds of switching")
right.set(xlabel="Distance (m)", ylabel="Probability of switching", ylim=(0, 1))
right.legend(title="School", loc="lower left")
plt.show()

# %% say="The gain from a well at 20 m instead of 100 m, by years of school." show="output 2; digits 3" slide="In probability, compare two differences"
no_product = fit_wells("dist + spline(education)" + ARSENIC)
product_p = anova(no_product, flexible)["p_value"].iloc[1]
print(f"likelihood-ratio test of the products: p = {product_p:.5f}")

gains = {}
for years in (0, 12):
    everyone = wells.assign(education=years)
    gains[years] = standardise(flexible, "dist", [1, 0.2], data=everyone).difference
by_school = pd.concat(gains, names=["education"]).droplevel("dist")
by_school.round(3)

# %% [markdown]
# The products are needed ($p = 0.0001$<!--= product_p -->). A near well adds 21<!--= 100 * by_school["estimate"][0] --> points if the head of the household had no schooling. With twelve years we see no gain, although the interval reaches 9<!--= 100 * by_school["upper"][12] --> points. Here the two scales agree, because most probabilities are near one half. Exercise 2 shows that they can disagree. To decide where a well helps most people, use probability.
#
# The curves in the figure are for one kind of household, not for the average. `delta_band` gives intervals for such predictions.

# %%
delta_band(flexible, {"dist": [0.2, 1], "arsenic": 1.5, "education": 0}).round(3)

# %% [markdown]
# ## The report
#
# A few lines give the planner a table and a figure. The intervals are made in log-odds and then transformed, so they stay between 0 and 1.

# %% say="Standardised over all the households. `dist` is in hundreds of metres." show="output; rows 1-10; digits 2" slide="A near well means about 18 more in a hundred"
report = standardise(flexible, "dist", [1, 0.5, 0.2])
report

# %% alt="The standardised probability of switching falls with distance. Its band is narrow below one hundred metres, where tick marks show that most households lie, and wider beyond." caption="The standardised probability of switching, with a 95% band. Each tick is a household." say="Each tick is a household. The 95% band assumes that the model is right." slide="The figure for the report"
band = standardise(flexible, "dist", grid).table
fig, ax = plt.subplots()
ax.plot(100 * grid, band["estimate"])
ax.fill_between(100 * grid, band["lower"], band["upper"], alpha=0.2)
ax.plot(wells["distance"], np.full(len(wells), 0.02), "|", color=GREY, alpha=0.3)
ax.set(xlabel=LABELS["distance"], ylabel="Probability of switching")
ax.set(xlim=(0, 200), ylim=(0, 1))
plt.show()

# %% [markdown]
# With a safe well 20 m away we would expect 64%<!--= report.table["estimate"][0.2] --> of these households to switch, and at 100 m only 46%<!--= report.table["estimate"][1] -->. The difference is 18<!--= 100 * report.difference["estimate"][0.2] --> points (95% interval 14 to 22<!--= 100 * report.difference.loc[0.2, ["lower", "upper"]] -->), and it is larger among those with little schooling.
#
# The band is *pointwise*: it is a 95% interval at each distance, not for the whole curve at once.
#
# ## Try it

# %% [markdown] answer=["The slope is $\\beta p(1 - p)$, or about 1.6<!--= 80 * 0.02 * 0.98 --> points.", "A quarter of $\\beta$ is an upper limit, and is close only near $p = 1/2$."] tags=["exercise"]
# **1. A rare disease.** A covariate has a coefficient of 0.8<!-- given --> in a model for a disease that affects about 2 people in 100. A colleague divides by four, and reports 20 points per unit. What is the slope really?
#
# <details><summary>Answer</summary>
#
# At $p = 1/50$ the slope $\beta p(1 - p)$ is 0.016<!--= 0.8 * 0.02 * 0.98 -->, or under 2 points per unit. A quarter of the coefficient is an upper limit, and a good guide only for probabilities between about a quarter and three quarters.
#
# </details>

# %% [markdown] answer=["The odds ratios are 2.67<!--= village_ratios[0] --> and 1.83<!--= village_ratios[1] -->, so the product term is negative.", "The gains are 6 and 15 points, so in probability the interaction is positive."] tags=["exercise"]
# **2. Opposite signs.** A leaflet raises switching from 4 to 10 households in a hundred in village A, and from 40 to 55 in village B. Where does it work better? In a logit model, what is the sign of the coefficient for the product of leaflet and village B?
#
# <details><summary>Answer</summary>
#
# ```python
# before, after = np.array([0.04, 0.40]), np.array([0.10, 0.55])
# village_ratios = np.exp(special.logit(after) - special.logit(before))
# print(village_ratios.round(2), (after - before).round(2))
# ```
#
# The odds ratio is 2.67<!--= village_ratios[0] --> in A and 1.83<!--= village_ratios[1] --> in B, so the product term is negative. But a hundred leaflets persuade 15 households in B and only 6 in A. Both statements are true. The interaction has opposite signs on the two scales.
#
# </details>

# %% [markdown] answer=["The straight line gives 11<!--= 100 * ame['estimate']['arsenic'] --> points per unit, and the curve gives 25<!--= 100 * arsenic_slope -->.", "Most wells have little arsenic, and there the curve is steepest."] tags=["exercise"]
# **3. The slope of arsenic.** Find the average marginal effect of arsenic in `flexible`. Is it inside the first model's interval?
#
# <details><summary>Answer</summary>
#
# ```python
# arsenic_slope = mean_slope(flexible, "arsenic")
# print(f"{arsenic_slope:.3f}")
# ```
#
# It is 25<!--= 100 * arsenic_slope --> points per unit, far outside the interval of 9 to 12<!--= 100 * ame.loc["arsenic", ["lower", "upper"]] -->. Most wells have little arsenic, and there the curve is steepest. The straight line missed that.
#
# </details>

# %% [markdown] answer=["0.583<!--= at_mean --> for the average household, against 0.575<!--= wells['y'].mean() --> on average.", "The curve bends, so the mean of the predictions is not the prediction at the mean."] tags=["exercise"]
# **4. The average household.** Predict for one household whose covariates all equal their means. Is that the mean of the predictions? When would the two be far apart?
#
# <details><summary>Answer</summary>
#
# ```python
# at_mean = special.expit(fit.model.exog.mean(axis=0) @ fit.params)
# print(f"at the mean {at_mean:.3f}, mean prediction {fit.mu.mean():.3f}")
# ```
#
# It is 0.583<!--= at_mean -->, against 0.575<!--= fit.mu.mean() -->. They are close because most households lie on the straight part of the curve. With a rare outcome and strong covariates, most cases come from a few people at high risk. Then the average person's risk is far below the average risk. The average person may not exist either: nobody is half a smoker.
#
# </details>

# %% [markdown] say="The first model: its average slopes, and the gain from a near well." show="code" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# wells <- transform(read.csv("data/wells.csv"), dist = distance / 100)
# fit <- glm(switch == "yes" ~ dist + arsenic + education, binomial, wells)
# coef(fit)[-1] * mean(dlogis(predict(fit)))  # average marginal effects
#
# risk <- function(d) mean(predict(fit, transform(wells, dist = d), "response"))
# risk(0.2) - risk(1)
# ```
#
# For intervals, see the [phrasebook](r_to_python.ipynb).

# %% [markdown] tags=["takeaways"]
# ## Take-aways
#
# - One coefficient means a different change in probability for everyone. The change is at most a quarter of the coefficient.
# - For one number, predict for every row and then average. Say which people you averaged over, and give an interval.
# - An interaction depends on the scale. It can be absent in log-odds and present in probability, or have opposite signs.
# - Check that your result stays the same under a more flexible model. Here the average slope did not.
#
# **New terms.** *Marginal effect:* the slope of the probability in one covariate. *Average marginal effect:* its mean over the rows. *Standardised risk:* the mean predicted probability when every row is given the same value of a covariate. *G-formula:* another name for this method. *Percentage point:* the unit of a difference between two percentages.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Gelman and Hill (2007), *Data Analysis Using Regression and Multilevel/Hierarchical Models*. The source of these data, which it uses to teach logistic regression.
# - Muller and MacLehose (2014), "Estimating predicted probabilities from logistic regression: different methods correspond to different target populations", *International Journal of Epidemiology* 43, 962–970. Standardising, compared with predicting at the means.
# - Ai and Norton (2003), "Interaction terms in logit and probit models", *Economics Letters* 80, 123–129. Why a product term's coefficient is not the interaction in probability.

# %% [markdown]
# Practise with [homework 18](homework/hw18.ipynb).
