# %% [markdown] say=["Graduate applications to six departments at Berkeley, in 1973.", "Overall, men were admitted more often than women.", "**Should we compare them within each department?**"] slide="Did Berkeley favour men?"
# # 17. Confounding: what to adjust for
#
# *See an association reverse, and learn why you must think about causes before you choose the covariates.*
#
# In [lesson 16](16_tables.ipynb), a man's odds of admission to graduate study at Berkeley were 1.84<!--= crude --> times a woman's. In this lesson we compare men and women who applied to the *same department*, and the men's advantage disappears.
#
# Both calculations are correct. Adding a covariate does not always bring us closer to the truth. It changes the question, and sometimes it creates a false association.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - adjust an odds ratio with a logit model, and test whether one ratio is enough;
# - draw a causal diagram (a DAG), and recognise a confounder, a mediator and a collider;
# - use the diagram to decide what to adjust for.
#
# **You need:** two-by-two tables ([lesson 16](16_tables.ipynb)), tests of fit ([lesson 5](05_budworm.ipynb)) and interactions ([lesson 6](06_submodels.ipynb)).
#
# **Time:** about 50 minutes in class, or 120 minutes on your own.

# %%
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit, logit

from course_lib import goodness_of_fit, group, load, odds_ratios
from course_lib.figures import BLUE, GREY, ORANGE, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown]
# ## Department by department
#
# The data are again all applications to six departments in 1973 (Bickel, Hammel and O'Connell, 1975). Applicants chose their department, and each department made its own decisions. We know nothing about anyone's qualifications, or about people who did not apply.
#
# Each department has its own two-by-two table. We call the men admitted and rejected $a$ and $b$, and the women $c$ and $d$, as before.

# %% say="The shares admitted at Berkeley, and the men's odds divided by the women's. With all departments together, that ratio is 1.84<!--= crude -->." show="digits 2" slide="Women did better in four of the six departments"
counts = load("admissions").pivot(index=["Gender", "Dept"], columns="Admit")["Freq"]
men, women = counts.loc["Male"], counts.loc["Female"]
a, b = men["Admitted"], men["Rejected"]
c, d = women["Admitted"], women["Rejected"]

crude = a.sum() * d.sum() / (b.sum() * c.sum())
shares = pd.DataFrame({"men": a / (a + b), "women": c / (c + d)})
shares.assign(odds_ratio=a * d / (b * c)).round(3)

# %% [markdown]
# In 4<!--= (shares["women"] > shares["men"]).sum() --> of the six departments, women had the larger share admitted, and no odds ratio is above 1.22<!--= (a * d / (b * c)).max() -->. Yet the **crude** odds ratio, which ignores the departments, is 1.84<!--= crude -->. When an association reverses inside groups, we call it **Simpson's paradox**. Here it reverses in most groups, but not all.
#
# Each sex's overall share is an average of the six departments' shares, weighted by where *that sex* applied. A and B admitted about two applicants in three, and received 51%<!--= mix["men"][["A", "B"]].sum() --> of the men's applications but only 7%<!--= mix["women"][["A", "B"]].sum() --> of the women's.
#
# The slider changes the women's mix of departments, from their own at 0 to the men's at 1. The twelve shares admitted stay the same. Where does the overall gap close?

# %% alt="The shares of men and women admitted are close in most departments. But the men's large markers are at departments with high shares, so their overall line is higher." caption="The real applications, with men on the left of each pair. Marker areas show where each sex applied." say="Large markers mean many applications. The slider gives women the men's mix." slide="The gap comes from where people applied"
applied = pd.DataFrame({"men": a + b, "women": c + d})
mix = applied / applied.sum()


def shifted(shift):
    return mix.assign(women=(1 - shift) * mix["women"] + shift * mix["men"])


def draw_mix(shift):
    weights = shifted(shift)
    overall = (weights * shares).sum()
    fig, ax = plt.subplots()
    styles = [("men", BLUE, "-", -0.15), ("women", ORANGE, "--", 0.15)]
    for sex, colour, dashes, offset in styles:
        places, areas = np.arange(6) + offset, 900 * weights[sex]
        ax.scatter(places, shares[sex], areas, color=colour)
        label = f"all {sex}: {overall[sex]:.1%}"
        ax.axhline(overall[sex], color=colour, ls=dashes, label=label)
        ax.plot([], [], "o", color=colour, label=f"{sex}, by department")
    ax.set_xticks(range(6), shares.index)
    ax.set(xlabel="Department", ylabel="Share admitted", ylim=(0, 1))
    ax.legend(loc="upper right", ncols=2)


explore(
    draw_mix,
    shift=widgets.FloatSlider(0, max=1, step=0.1, description="shift"),
)

# %% [markdown] say=["$p$ is the probability of admission, and $x$ is 1 for men and 0 for women.", "Department $s$ has its own intercept $\\alpha_s$. The adjusted odds ratio is $e^{\\beta_1}$."] slide="To adjust is to compare within departments"
# The lines cross at about two thirds.<!--= (shifted(0.6) * shares).sum().diff().iloc[1] < 0 < (shifted(0.7) * shares).sum().diff().iloc[1] --> With the men's mix, 52%<!--= (shifted(1) * shares).sum()["women"] --> of the women would be admitted, compared with 45%<!--= (mix * shares).sum()["men"] --> of the men.
#
# ## Is one adjusted odds ratio enough?
#
# To **adjust** for department, or *control* for it, is to compare men with women only within a department. The groups within which we compare are called **strata** (singular: stratum). A logit model does this by giving each stratum $s$ its own intercept $\alpha_s$. With $x = 1$ for men and 0 for women,
#
# $$\text{logit}(p) = \alpha_s + \beta_1 x .$$
#
# The adjusted odds ratio is $e^{\beta_1}$.

# %% say="This is the adjusted odds ratio, men to women. But the deviance $D$ is too large: the model does not fit." show="digits 3" slide="The men's advantage is gone, but check the fit"
berkeley = counts.reset_index()
berkeley["male"] = (berkeley["Gender"] == "Male").astype(int)
adjusted = smf.glm(
    "Admitted + Rejected ~ Dept + male", berkeley, family=sm.families.Binomial()
).fit()
test = goodness_of_fit(adjusted)
print(f"D = {test.deviance:.3f} on {test.df} df   p = {test.p_value:.4f}")
odds_ratios(adjusted).loc[["male"]].round(3)

# %% [markdown]
# The adjusted odds ratio is 0.905<!--= np.exp(adjusted.params["male"]) -->. But this model gives every department the *same* odds ratio, and we should test that. Adding the interaction of sex and department would give the maximal model, whose deviance is zero. So our model's deviance is the likelihood-ratio statistic for that interaction. It is 20.204<!--= test.deviance --> on 5<!--= test.df --> degrees of freedom ($p = 0.001$<!--= test.p_value -->). The departments differ, so we report each one. This model and its test need a few strata with large counts. With more than about 20 strata, or with counts below five, use the optional section on small strata.

# %% alt="Odds ratios for six departments. The interval for A lies below one, and the other five include one. The crude odds ratio is above all six estimates." caption="Each department's odds ratio with its 95% interval, and the two summaries." say="When the strata disagree, report each one." slide="One odds ratio does not fit: department A differs"
ratios = a * d / (b * c)
factor = np.exp(1.96 * np.sqrt(1 / a + 1 / b + 1 / c + 1 / d))

fig, ax = plt.subplots()
ax.hlines(ratios.index, ratios / factor, ratios * factor)
ax.plot(ratios, ratios.index, "o")
ax.axvline(1, color=GREY, lw=0.8)
ax.axvline(np.exp(adjusted.params["male"]), color=BLUE, ls=":", label="adjusted")
ax.axvline(crude, color=ORANGE, ls="--", label="crude")
ax.set(xscale="log", xlabel="Odds ratio, men to women (log scale)", ylabel="Department")
ax.set_xticks([0.25, 0.5, 1, 2], labels=["0.25", "0.5", "1", "2"])
ax.minorticks_off()
ax.invert_yaxis()
ax.legend(loc="lower left")
plt.show()


# %% [markdown]
# Department A admitted 82% of its women and 62%<!--= shares.loc["A", ["women", "men"]] --> of its men. Its odds ratio is 0.35<!--= ratios["A"] -->, with an interval of 0.21 to 0.58<!--= ratios["A"] / factor["A"], ratios["A"] * factor["A"] -->. The other five show no clear difference. An interaction like this is also called **effect modification**. Say which measure varies, because strata with equal odds ratios can have different risk differences.
#
# ## Three roles for a third variable
#
# Should we compare within departments, or overall? The counts cannot tell us. We need to know what causes what. A causal diagram shows our assumptions, with an arrow from each cause to its effect. Its usual name is **DAG**, for *directed acyclic graph*: the arrows have directions, and never lead round in a circle. A third variable $z$ can connect an exposure $x$ and an outcome $y$ in three basic ways.

# %% alt="Three diagrams of x, y and z. For a confounder, arrows run from z to both x and y. For a mediator, they run from x to z and from z to y. For a collider, they run from both x and y to z." caption="Three DAGs: a common cause, an intermediate step, and a common effect." say="In a DAG (directed acyclic graph), arrows run from cause to effect. Here $x$ is the exposure, $y$ the outcome, and $z$ a third variable." slide="A third variable can have three roles"
def diagram(ax, places, arrows):
    box = {"boxstyle": "round,pad=0.4", "fc": "white", "ec": GREY}
    nodes = {
        name: ax.text(*place, name, ha="center", va="center", size="large", bbox=box)
        for name, place in places.items()
    }
    for cause, effect in arrows:
        ends = {"patchA": nodes[cause], "patchB": nodes[effect]}
        style = {"arrowstyle": "-|>", "color": BLUE, "shrinkA": 10, "shrinkB": 10}
        ax.annotate("", places[effect], places[cause], arrowprops=style | ends)
    ax.axis("off")


roles = {"confounder": ["zx", "zy"], "mediator": ["xz", "zy"], "collider": ["xz", "yz"]}
fig, axes = plt.subplots(1, 3, figsize=(7.4, 2.2))
for ax, (role, arrows) in zip(axes, roles.items(), strict=True):
    diagram(ax, {"x": (0.15, 0.15), "y": (0.85, 0.15), "z": (0.5, 0.8)}, arrows)
    ax.set_title(role.capitalize())
plt.show()

# %% [markdown]
# With real data we never know the true DAG, so we simulate three worlds in which we do. Each has 200,000 people, and all three variables are 0 or 1. None has an arrow straight from $x$ to $y$.
#
# A **confounder** is a common cause. Old age ($z$) causes both grey hair ($x$) and heart disease ($y$). Colouring your hair will not help your heart.

# %%
rng = np.random.default_rng(17)
worlds = {}


def binary(p):
    return rng.binomial(1, p, size=200_000)


z = binary(0.5)
x = binary(0.25 + 0.5 * z)
y = binary(0.25 + 0.5 * z)
worlds["confounder"] = pd.DataFrame({"x": x, "y": y, "z": z})

# %% [markdown]
# A **mediator** is an intermediate step. A salty diet ($x$) raises blood pressure ($z$), which causes strokes ($y$). Here changing $x$ really would change $y$.

# %%
x = binary(0.5)
z = binary(0.25 + 0.5 * x)
y = binary(0.25 + 0.5 * z)
worlds["mediator"] = pd.DataFrame({"x": x, "y": y, "z": z})

# %% [markdown]
# A **collider** is a common effect. Being good at sport ($x$) and being good at exams ($y$) are unrelated in this world, but each helps to win a scholarship ($z$).

# %%
x = binary(0.5)
y = binary(0.5)
z = binary(0.1 + 0.4 * x + 0.4 * y)
worlds["collider"] = pd.DataFrame({"x": x, "y": y, "z": z})


# %% [markdown]
# In each world we estimate the odds ratio for $x$, first crude and then adjusted for $z$.

# %% answer="Only the mediator's. Yet its data look like the confounder's." say="Odds ratios for $x$ in data simulated from each DAG, before and after adjusting for $z$. In which worlds would changing $x$ change $y$?" show="digits 1" slide="Adjusting is right in only one of three worlds"
def fit_logit(formula, data):
    return smf.glm(formula, data, family=sm.families.Binomial()).fit()


formulas = {"crude": "r + I(n - r) ~ x", "adjusted": "r + I(n - r) ~ x + z"}
found, aic = pd.DataFrame(), pd.DataFrame()
for role, world in worlds.items():
    patterns = group(world, "y", ["x", "z"])
    for kind, formula in formulas.items():
        fit = fit_logit(formula, patterns)
        found.loc[role, kind], aic.loc[role, kind] = np.exp(fit.params["x"]), fit.aic
found.round(2)

# %% [markdown]
# Each number has a standard error of about 1%<!--= fit.bse["x"] --> of its size, so read those near 1 as 1.
#
# - **Confounder.** The crude ratio of 2.8<!--= found.loc["confounder", "crude"] --> is a real association, but it is not an effect. Adjusting gives the right answer.
# - **Mediator.** The crude ratio is the **total effect** of $x$, its effect by all paths. Adjusting blocks the path by which $x$ works, and wrongly suggests that salt is harmless.
# - **Collider.** The crude ratio is right, and adjusting *creates* an odds ratio of about 0.4<!--= found.loc["collider", "adjusted"] -->. A scholarship winner who is bad at sport is probably good at exams. Studying only the winners would cause the same bias.
#
# The first two worlds give every combination of $x$, $y$ and $z$ exactly the same probability. No amount of such data could distinguish them, yet they need opposite analyses.

# %% [markdown] say=["A *back-door path* from $x$ to $y$ starts with an arrow into $x$, as in $x \\leftarrow z \\rightarrow y$.", "For a total effect, adjust so that every back-door path is blocked.", "Do not adjust for anything that $x$ or $y$ affects."] slide="Block the back-door paths"
# ## What to adjust for
#
# A path is a chain of arrows, each of which may point either way. A **back-door path** from $x$ to $y$ starts with an arrow *into* $x$, as in $x \leftarrow z \rightarrow y$. It can create an association that is not an effect of $x$. Adjusting for a variable on the path blocks it. A collider is the exception: it blocks its path already, and adjusting for it opens the path.
#
# Draw the DAG before you fit anything, from your knowledge of the subject. Then, to estimate a total effect:
#
# - **Block every back-door path.** Usually this means adjusting for the confounders.
# - **Do not adjust for anything that the exposure or the outcome affects.**
# - **Causes of the outcome alone are optional.** They remove no bias. They can make the test more powerful, and they change what the odds ratio means. [Lesson 29](29_planning.ipynb) measures the gain in power.
#
# The result is an effect only if no confounder is missing or badly measured, and the data cannot confirm that. Randomising the exposure leaves no back-door path. Adjusting also needs similar people in both groups, and [lesson 25](25_weighting.ipynb) shows how to check that.
#
# Berkeley is often given as an example of confounding. But a choice of department cannot cause a person's sex. The arrow points the other way, so department is a *mediator*.

# %% alt="A causal diagram. Sex points to department and to admission. Department points to admission. Qualifications, which were not recorded, point to both department and admission." caption="A possible DAG for Berkeley, with one variable that the data lack." say="It is also a collider, between sex and qualifications." slide="At Berkeley, department is a mediator"
sex, dept, admit = "sex", "department", "admission"
ability = "qualifications\n(not recorded)"
places = {sex: (0.08, 0.1), dept: (0.33, 0.8), admit: (0.6, 0.1), ability: (0.85, 0.8)}
arrows = [(sex, dept), (sex, admit), (dept, admit), (ability, dept), (ability, admit)]

fig, ax = plt.subplots(figsize=(6.4, 2.6))
diagram(ax, places, arrows)
plt.show()

# %% [markdown] say="Neither answer proves or disproves discrimination." show="table" slide="Each comparison answers its own question"
# So neither comparison is a corrected version of the other. They answer different questions.
#
# | Question | Odds ratio, men to women |
# |---|---|
# | Who was admitted more often overall, by all paths? | 1.84<!--= crude --> |
# | Who was admitted more often within a department? | 0.35<!--= ratios["A"] --> in A, and from 0.80 to 1.22<!--= ratios.drop("A").min(), ratios.drop("A").max() --> in the others |
#
# The overall gap comes from where men and women applied. No department clearly admitted men at a higher rate. That does not prove that the departments were fair, because we do not know who was better qualified.

# %% [markdown] say=["Two popular rules: keep $z$ if it improves the fit, or if it changes the estimate.", "But a good predictor can be the wrong thing to adjust for."] tags=["trap"]
# ### Trap: letting the data choose the adjustment
#
# One popular rule keeps a covariate if it improves the fit. Another keeps it if it changes the exposure's odds ratio by more than a tenth. Try both on our three worlds.

# %% say="True means that the rule keeps $z$. For the total effect, that is right only for the confounder." slide="Both rules say 'adjust' in every world"
rules = pd.DataFrame(
    {
        "AIC is lower": aic["adjusted"] < aic["crude"],
        "changes by over a tenth": abs(found["adjusted"] / found["crude"] - 1) > 0.1,
    }
)
rules

# %% [markdown]
# Both rules say "adjust" every time,<!--= rules.to_numpy() --> but for the total effect that is right only once. The AIC is correct that $z$ helps to *predict* $y$. What would happen if we *changed* $x$ is a different question.
#
# ## Try it

# %% [markdown] answer=["One odds ratio now fits: $D = 2.56$<!--= rest.deviance --> on 4 df.", "It is 1.03<!--= np.exp(rest.params['male']) -->. But we removed A after seeing the data, so report A as well."] tags=["exercise"]
# **1. Without department A.** Refit the adjusted model to departments B to F. Does one odds ratio fit now, and what is it? Would it be fair to report only this analysis?
#
# <details><summary>Answer</summary>
#
# ```python
# rest = fit_logit("Admitted + Rejected ~ Dept + male", berkeley.query("Dept != 'A'"))
# print(goodness_of_fit(rest))
# print(odds_ratios(rest).loc[["male"]].round(2))
# ```
#
# The deviance is 2.56<!--= rest.deviance --> on 4 degrees of freedom, and the odds ratio is 1.03<!--= np.exp(rest.params["male"]) -->, with an interval of 0.87 to 1.22<!--= np.exp(rest.conf_int().loc["male"]) -->. But we removed A *because* it fitted worst, so our own choice partly explains the good fit. Report both: A admitted women at a higher rate, and the other five show no clear difference.
#
# </details>

# %% [markdown] answer=["(a) A confounder: adjust.", "(b) A mediator: leave it out, for the total effect.", "(c) A collider: selecting on it is as bad as adjusting for it."] tags=["exercise"]
# **2. Name the role.** You want the total effect of smoking in pregnancy on infant death. What would you do about (a) the family's income before the pregnancy and (b) the baby's weight at birth? (c) A colleague offers data on underweight babies only. Is that safe?
#
# <details><summary>Answer</summary>
#
# (a) Income probably affects both smoking and the baby's survival, so it is a confounder. Adjust for it. (b) Smoking lowers birth weight, so weight is a mediator. Leave it out. (c) No. Birth defects also lower weight, which makes weight a collider between smoking and defects. An underweight baby whose mother did not smoke is more likely to have a serious defect. In such data, smoking can even seem to protect babies.
#
# </details>

# %% [markdown] answer=["The odds ratio is still about 2<!--= np.exp(noisy.params['x']) -->, where the truth is 1.", "Adjusting for a poor measure removes only part of the confounding."] tags=["exercise"]
# **3. A badly measured confounder.** In the confounder's world, suppose that $z$ is recorded wrongly for a fifth of the people, at random. Adjust for the recorded value. How much of the false association remains?
#
# <details><summary>Answer</summary>
#
# ```python
# world = worlds["confounder"]
# wrong = np.random.default_rng(3).random(len(world)) < 0.2
# recorded = np.where(wrong, 1 - world["z"], world["z"])
# measured = group(world.assign(z=recorded), "y", ["x", "z"])
# noisy = fit_logit("r + I(n - r) ~ x + z", measured)
# print(f"odds ratio {np.exp(noisy.params['x']):.1f}")
# ```
#
# The odds ratio is still about 2<!--= np.exp(noisy.params["x"]) -->, where the truth is 1. People with the same recorded value still differ in the real one. What remains is called **residual confounding**. Wide categories, such as "over 65", leave some for the same reason.
#
# </details>

# %% [markdown] say=["A *direct effect* is what remains with the mediator held fixed.", "But holding department fixed opens a path through qualifications."] slide="A direct effect needs more assumptions"
# ## Direct effects (optional)
#
# To know whether the *departments* favoured men, we want the arrow straight from sex to admission. This is the **direct effect**: the effect with the mediator held fixed. Comparing within a department measures it only if the men and women there were equally well qualified.
#
# The DAG shows why they might not be. Department is a collider between sex and qualifications. If only the best women applied to A, their success would not show that A favoured women. In the same way, equal shares could hide a bias against better candidates.
#
# Applying at all may be a collider too, so even the crude ratio describes only applicants. A bias that comes from who enters a study is called **selection bias**.

# %% [markdown] say="Stratum $s$ has $N_s$ people: $a_s$ men admitted and $b_s$ rejected, $c_s$ women admitted and $d_s$ rejected. The result is 0.90<!--= mantel_haenszel -->, as from the logit model." slide="Mantel and Haenszel adjust without a model"
# ## Small strata (optional)
#
# With many small strata, each intercept is estimated from only a few people. The model's odds ratio is then too far from 1, and its deviance test can reject a true model half of the time. We need methods that estimate no intercepts. The first is the **Mantel-Haenszel odds ratio**. With $N_s$ people in stratum $s$, it is
#
# $$\widehat{\text{OR}}_{\text{MH}} = \frac{\sum_s a_s d_s / N_s}{\sum_s b_s c_s / N_s} .$$
#
# This is an average of the strata's odds ratios, with weights $b_s c_s / N_s$. It adds before it divides, so it works even with small strata and zero counts.

# %%
size = a + b + c + d
mantel_haenszel = (a * d / size).sum() / (b * c / size).sum()

strata = sm.stats.StratifiedTable([[[a[s], b[s]], [c[s], d[s]]] for s in a.index])
lower, upper = strata.oddsratio_pooled_confint()
print(f"by hand:     {mantel_haenszel:.6f}")
print(f"statsmodels: {strata.oddsratio_pooled:.6f}  ({lower:.4f} to {upper:.4f})")


# %% [markdown]
# The result, 0.90<!--= mantel_haenszel -->, is almost the same as the logit model's. It too hides the difference in department A, so we still need a test.

# %% [markdown] say=["Fix each stratum's totals. One odds ratio then gives $a_s$ a mean $E_s$ and a variance $V_s$.", "Compare $X^2$ with chi-squared, on one df fewer than the strata."] slide="The Breslow-Day test holds for small strata"
# Hold each stratum's row and column totals fixed, as in Fisher's test. The distribution of $a_s$ then depends on the odds ratio alone. It is called the *noncentral hypergeometric* distribution. We take its exact mean $E_s$ and variance $V_s$ at the Mantel-Haenszel ratio, and add the squared residuals:
#
# $$X^2 = \sum_s \frac{(a_s - E_s)^2}{V_s} .$$
#
# If one ratio is enough, each term is about 1 on average, however small its stratum. This is the **Breslow-Day test**, with exact means and variances. A stratum with an empty row or column says nothing about the ratio, so we leave it out. The degrees of freedom are the remaining strata minus one.

# %%
def breslow_day(a, b, c, d):
    """The statistic and p-value, from four arrays with a count for each stratum."""
    used = np.min([a + b, c + d, a + c, b + d], axis=0) > 0
    a, b, c, d = np.array([a, b, c, d])[:, used]
    size = a + b + c + d
    ratio = (a * d / size).sum() / (b * c / size).sum()
    mean, variance = stats.nchypergeom_fisher.stats(size, a + b, a + c, ratio)
    x2 = ((a - mean) ** 2 / variance).sum()
    return x2, stats.chi2.sf(x2, len(a) - 1)


x2, same_ratio_p = breslow_day(a, b, c, d)
print(f"X² = {x2:.2f}   p = {same_ratio_p:.4f}")


# %% [markdown]
# Berkeley's strata are large, so this agrees with the deviance ($p = 0.002$<!--= same_ratio_p -->). Very small strata hold little evidence about differences between them, so a large p-value does not show that their ratios are equal.

# %% [markdown] say=["An invented trial: $p$ is the chance of recovery, and $x$ is 1 if treated and 0 if not.", "Half of each group is weak ($z = -1$) and half strong ($z = 1$). The effect of $z$ is $\\gamma$.", "For both kinds of patient, the odds ratio is 4."] slide="An odds ratio can change with no confounding"
# ## A change that is not confounding (optional)
#
# In linear regression, adding a covariate that is uncorrelated with the exposure does not change the exposure's coefficient. An odds ratio can change: it is *non-collapsible* ([lesson 1](01_logit_model.ipynb)). Imagine a trial in which $x$ is 1 for the treated and 0 for the others. In each group, half of the patients are weak ($z = -1$) and half are strong ($z = 1$). The chance of recovery follows
#
# $$\text{logit}(p) = (x - \tfrac{1}{2}) \log 4 + \gamma z .$$
#
# For both kinds of patient, treatment multiplies the odds by 4. That is the **conditional** odds ratio, with $z$ held fixed. The **marginal** odds ratio compares the whole groups, so we first average the probabilities within each group. Here "marginal" means "not conditional on the covariates".

# %% alt="The marginal odds ratio against the strength of the covariate. It starts at four, level with the conditional odds ratio, and falls towards one as the covariate grows stronger." caption="A stronger covariate moves the marginal odds ratio further below the conditional one." say="Conditional: for one kind of patient. Marginal: for the whole population." slide="A stronger covariate widens the gap"
def marginal_ratio(gamma):
    kinds = np.array([-gamma, gamma])
    treated, untreated = expit(kinds + np.log(2)), expit(kinds - np.log(2))
    return np.exp(logit(treated.mean()) - logit(untreated.mean()))


gammas = np.linspace(0, 4, 41)
fig, ax = plt.subplots()
ax.axhline(4, color=ORANGE, ls="--", label="conditional (adjusted for z)")
ax.plot(gammas, [marginal_ratio(gamma) for gamma in gammas], label="marginal (crude)")
ax.set(xlabel="Strength of the covariate, γ", ylabel="Odds ratio", ylim=(1, 4.3))
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# At $\gamma = 2$ the marginal odds ratio is only 1.83<!--= marginal_ratio(2) -->. Most weak patients then stay ill and most strong ones recover, with or without treatment. Nothing is biased. Both ratios are true effects, one for patients of a given kind and one for the population.
#
# So two good studies can report different odds ratios only because they adjusted for different things. The risk difference is simpler: in this trial, the overall difference is the average of the strata's differences. [Lesson 18](18_effects.ipynb) shows how to get one from an adjusted model.

# %% [markdown] say=["Covariates are *collinear* if they nearly determine each other.", "The variance inflation factor, VIF, multiplies a coefficient's variance.", "$R^2$ is the share of that covariate's variance that the others explain."] slide="Collinearity widens the interval"
# ## Collinearity (optional)
#
# Adjustment uses only the variation in $x$ that remains when $z$ is held fixed. If the two nearly determine each other, little remains, and we call them **collinear**. In linear regression, the variance of a coefficient is then multiplied by the **variance inflation factor**,
#
# $$\text{VIF} = \frac{1}{1 - R^2} ,$$
#
# where $R^2$ comes from regressing that covariate on the others. In logistic regression this is approximate. We simulate $x$ and $z$ with a coefficient of 0.5 each, and raise their correlation.

# %% say=["Simulated $x$ and $z$, each with a true coefficient of 0.5.", "Their correlation raises the standard error (se) for $x$.", "Leaving a correlated $z$ out doubles the estimate for $x$."] show="columns root of VIF, se of x, estimate without z; digits 2" slide="Removing a collinear confounder causes bias"
normal = np.random.default_rng(170)
collinear = {}
for rho in [0, 0.9, 0.99]:
    z, noise = normal.normal(size=(2, 2000))
    x = rho * z + np.sqrt(1 - rho**2) * noise
    y = normal.binomial(1, expit(0.5 * x + 0.5 * z))
    sample = pd.DataFrame({"x": x, "y": y, "z": z})
    both = fit_logit("y ~ x + z", sample)
    collinear[rho] = {
        "root of VIF": 1 / np.sqrt(1 - rho**2),
        "se of x": both.bse["x"],
        "se of sum": np.sqrt(both.cov_params().iloc[1:, 1:].sum().sum()),
        "estimate without z": fit_logit("y ~ x", sample).params["x"],
    }
collinear = pd.DataFrame(collinear).T.rename_axis(columns="correlation")
collinear.round(2)

# %% [markdown]
# At the highest correlation the standard error is about 7<!--= collinear["se of x"].iloc[2] / collinear["se of x"].iloc[0] --> times as large, close to the square root of the VIF. The *sum* of the two coefficients is still precise, and so are predictions for similar people. The data just cannot say which variable has the effect.
#
# Removing $z$ does not solve this. In the last column, $x$ gets the effect of both: its coefficient is about 1<!--= collinear["estimate without z"].iloc[2] -->, where the truth is 0.5. If $z$ is a confounder, keep it, and report the wide interval.

# %% [markdown] say="`Dept +` adjusts for department." show="code 1" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# admissions <- read.csv("data/admissions.csv")
# counts <- xtabs(Freq ~ Gender + Admit + Dept, admissions)[c("Male", "Female"), , ]
# mantelhaen.test(counts)
#
# berkeley <- reshape(admissions, direction = "wide",
#                     idvar = c("Gender", "Dept"), timevar = "Admit")
# adjusted <- glm(cbind(Freq.Admitted, Freq.Rejected) ~ Dept + Gender,
#                 binomial, berkeley)
# summary(adjusted)
# ```
#
# For small strata, this is the Breslow-Day test. Remove any stratum with an empty row or column first.
#
# ```r
# ratio <- mantelhaen.test(counts)$estimate
# squares <- apply(counts, 3, function(t) {
#   k <- 0:sum(t[, 1])
#   w <- dhyper(k, sum(t[1, ]), sum(t[2, ]), sum(t[, 1]), log = TRUE) + k * log(ratio)
#   w <- prop.table(exp(w - max(w)))
#   (t[1, 1] - sum(w * k))^2 / sum(w * (k - sum(w * k))^2)
# })
# pchisq(sum(squares), length(squares) - 1, lower.tail = FALSE)
# ```

# %% [markdown] tags=["takeaways"]
# ## Take-aways
#
# - Crude and adjusted odds ratios answer different questions. Say which you are asking, and test whether the strata agree.
# - With small strata, use the Mantel-Haenszel odds ratio and the Breslow-Day test.
# - For a total effect, block the back-door paths: adjust for confounders, and not for mediators or colliders.
# - The data alone cannot tell you a variable's role. Draw the DAG first.
#
# **New terms.** *Crude, adjusted:* ignoring other covariates, or holding them fixed. *Strata:* the groups within which we compare. *Simpson's paradox:* an association that reverses within strata. *Effect modification:* an association that varies between strata. *DAG:* a diagram with arrows from causes to effects. *Confounder, mediator, collider:* a common cause, an intermediate step, and a common effect. *Total effect:* the effect by all paths. *Back-door path:* one that starts with an arrow into the exposure. The exercises and optional sections also define *residual confounding*, *direct effect*, *selection bias*, *Mantel-Haenszel odds ratio*, *Breslow-Day test*, *conditional*, *marginal*, *collinear* and *variance inflation factor*.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Cinelli, Forney and Pearl (2024), "A crash course in good and bad controls", *Sociological Methods & Research* 53, 1071–1104. Many more DAGs.
# - Westreich and Greenland (2013), "The Table 2 fallacy", *American Journal of Epidemiology* 177, 292–298. Why a model built for one exposure does not give the effects of its other covariates.
# - Greenland, Robins and Pearl (1999), "Confounding and collapsibility in causal inference", *Statistical Science* 14, 29–46. The two reasons why an odds ratio changes.

# %% [markdown]
# Practise with [homework 17](homework/hw17.ipynb), on a survey in which smokers seemed to live longer.
