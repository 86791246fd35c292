# %% [markdown] say=["The Boston mortgage study, 1990: 2380<!--= len(loans) --> applications, of which 285<!--= loans['deny'].sum() --> were refused.", "We compare Black and white applicants **with the same recorded finances**.", "Race may affect how people are treated. It does not make a loan risky."] slide="Were Black applicants refused more mortgages?"
# # 24. A whole analysis: from question to report
#
# *Plan a study of race and mortgage lending before you see its results, and finish with a report's tables and figure.*
#
# A mortgage is a loan to buy a home. Around 1990, US figures showed that Black and Hispanic applicants were refused mortgages two to three times as often as white applicants. Lenders replied that the figures left out debts, deposits and credit histories. So the Federal Reserve Bank of Boston collected those too.
#
# Discrimination in lending is illegal. Whatever we find, someone will ask whether we tried models until we liked the answer. We want to be able to say no.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - write a plan that suits the sample's size, with splines chosen in advance;
# - say what stepwise selection does to p-values;
# - write a report, with a table of the sample, a table of results and a figure.
#
# **You need:** calibration and the AUC ([lesson 14](14_prediction.ipynb)), what to adjust for ([lesson 17](17_confounding.ipynb)) and standardised risks ([lesson 18](18_effects.ipynb)).
#
# **Time:** about 50 minutes in class, or 120 minutes on your own.

# %%
from pathlib import Path

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special
from sklearn.metrics import roc_auc_score
from statsmodels.nonparametric.smoothers_lowess import lowess

from course_lib import delta_band, is_separated, load, odds_ratios, spline, standardise
from course_lib.figures import BLUE, GREY, ORANGE, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown] say="One row is one application." show="table" slide="What the lenders' files recorded"
# ## The question and the data
#
# **Were Black applicants refused more often than white applicants with the same recorded finances, and by how much?** Our aim is to estimate this gap, not to decide anyone's loan. Race is in the model because it may affect how people are treated. It does not make a loan risky.
#
# The study (Munnell and others, 1996) asked lenders for the files of all Black and Hispanic applicants in 1990, and of a random sample of white applicants. We have the subset in Stock and Watson's textbook: 2380<!--= len(loans) --> applications from Black and white applicants, with no missing values. The sampling depended on race and not on the decision, so we can estimate each group's rate of refusal. Applications to one lender are probably alike, but lenders are not named, so we must treat the rows as independent.
#
# | Column | Meaning |
# |---|---|
# | `deny`, `black` | 1 if refused; 1 if the applicant was Black |
# | `pirat`, `lvrat` | Debt payments ÷ income; loan ÷ the home's value |
# | `chist`, `mhist` | Consumer and mortgage credit history, in 6 and 4 classes (1 is best) |
# | `phist` | 1 for a public record of bad credit |
# | `selfemp`, `condomin` | 1 if self-employed; 1 if the home is a condominium (an apartment) |
# | `unemp` | Unemployment in the applicant's industry (per cent) |

# %%
loans = load("hmda").rename(columns={"afam": "black"})
for name in loans.select_dtypes(exclude="number"):
    loans[name] = (loans[name] == "yes").astype(int)
print(loans[["deny", "black"]].sum().to_string())
loans[["pirat", "lvrat"]].describe().round(2)

# %% [markdown] say=["**Events per variable (EPV):** cases of the rarer outcome for each coefficient.", "With 285<!--= loans['deny'].sum() --> refusals and an EPV of 15, we can fit 19<!--= allowed --> coefficients.", "Count every coefficient that you try, even if you drop it."] slide="The rarer outcome limits the model's size"
# While planning we may look at the covariates and count the outcomes, but we must not relate the two. One applicant's payments are three times their income,<!--= loans["pirat"].max() == 3 --> which may be an error. We keep the extreme rows, and plan to check whether they matter.
#
# ## The plan
#
# ### How large a model?
#
# The information in a binary response is limited by the cases of its rarer outcome, called the **events**. Their number divided by the number of coefficients, without the intercept, is the **events per variable (EPV)**. A rough rule against overfitting asks for 10 to 20, and we choose 15. We can also predict our margin of error, from the standard error of a difference between two shares.

# %%
allowed = loans["deny"].sum() // 15
rate, sizes = loans["deny"].mean(), loans["black"].value_counts()
expected_margin = 1.96 * np.sqrt(rate * (1 - rate) * (1 / sizes).sum())
print(f"{allowed} coefficients, and a margin of about {expected_margin:.3f}")

# %% [markdown] say=["**In:** what a lender may properly consider.", "**Out:** refusal of insurance, which may itself depend on race.", "Earlier discrimination affects wealth and credit history.", "So we estimate the gap in one decision, not the whole disadvantage."] slide="Choose covariates by their role"
# We can fit 19<!--= allowed --> coefficients. With a margin of 4<!--= 100 * expected_margin --> percentage points or more, we could detect a gap of eight points, but would probably miss a gap of two.
#
# ### What to adjust for
#
# We adjust for what a lender may properly consider: the finances in the table above. These are not confounders ([lesson 17](17_confounding.ipynb)), because a credit history does not cause anyone's race. They are *mediators*: earlier discrimination in jobs, schools and housing affects them all. Holding them fixed narrows the question to the lender's decision. The part of the gap that they explain may still be unfair.
#
# We leave out four columns. `insurance` records that an insurer refused the loan, which may itself depend on race. `hirat` (housing costs) is mostly contained in `pirat`. `single` and `hschool` (finished high school) do not measure finances.

# %% [markdown] say=["Cubic pieces join smoothly at the **knots** $t_1, \\dots, t_4$, and the ends are straight.", "$(u)_+$ is $u$ if that is positive, and otherwise 0.", "The covariate $x$ gets three columns: $x$, $d_1 - d_3$ and $d_2 - d_3$."] slide="A spline allows a curve, chosen in advance"
# ### Curves, chosen in advance
#
# The log-odds may not be straight in the two ratios. If we chose a shape after seeing the results, the standard errors would ignore that choice. So we allow a flexible curve from the start.
#
# A **natural cubic spline**, or *restricted cubic spline*, is made of cubic pieces that join smoothly at points called **knots**. Beyond the outer knots it is straight. We put four knots, $t_1$ to $t_4$, at the covariate's 5th, 35th, 65th and 95th percentiles, which do not depend on the outcome. Write $(u)_+$ for $u$ if it is positive, and 0 otherwise. Then
#
# $$d_j = \frac{(x - t_j)_+^3 - (x - t_4)_+^3}{t_4 - t_j}$$
#
# is zero until knot $j$, and then curves upwards. The spline has three columns: $x$, $d_1 - d_3$ and $d_2 - d_3$. Subtracting $d_3$ makes the right end straight. We build them by hand, and compare with `spline`.

# %% say="`spline` makes the same columns, apart from their scale." show="code; rows 1-5; output" slide="The knots and columns, by hand"
x = loans["pirat"].to_numpy()
t = np.quantile(x, [0.05, 0.35, 0.65, 0.95])
cubes = np.maximum(x[:, None] - t, 0) ** 3
d = (cubes[:, :3] - cubes[:, [3]]) / (t[3] - t[:3])
by_hand = np.column_stack([x, d[:, 0] - d[:, 2], d[:, 1] - d[:, 2]])

columns = spline(x, knots=t).to_numpy()
same = np.allclose(by_hand / by_hand.std(axis=0), columns / columns.std(axis=0))
print(f"knots {t.round(2)}; same columns: {same}")

# %% [markdown]
# The columns agree, apart from a scale that does not change the fit.<!--= same --> In a formula, `spline(pirat)` chooses these same knots,<!--= np.allclose(fit.model.data.orig_exog.filter(like="spline(pirat)"), columns) --> and remembers them for predictions. The credit histories are factors, because one class of each means only that there is too little history to judge.

# %%
OTHERS = "C(chist) + C(mhist) + phist + selfemp + condomin + unemp"
FINANCES = f"spline(pirat) + spline(lvrat) + {OTHERS}"
PLANNED = f"deny ~ black + {FINANCES}"


# %% [markdown] show="list" slide="The plan, written before the fit"
# That is 1 coefficient for race, 6 for the splines, 8 for the histories and 4 for the rest. Here is the whole plan.
#
# 1. **Model:** these 19 coefficients, all kept whatever their p-values.
# 2. **Answer:** the Black applicants' rate of refusal, minus the rate predicted for white applicants with the same finances.
# 3. **Checks:** infinite estimates, overfitting and calibration.
# 4. **Other analyses, all to be reported:** with every column; without ratios above 1; with straight lines.
#
# In your own work, date the plan and send it to someone. Ours is only an illustration, because these data are already well known.

# %% [markdown] say=["**Stepwise selection:** drop the covariate with the largest p-value, refit, and repeat.", "A covariate can stay by luck, and the output ignores the selection.", "So the p-values are too small, and the effects too large."] tags=["trap"]
# ### Trap: letting the data choose the model
#
# **Stepwise selection** fits everything, drops the covariate with the largest p-value, and repeats until all are below a threshold. A covariate is more likely to stay when chance has enlarged its estimate. So the final p-values are too small, and the effects too large. A dropped covariate may still have an effect. Choosing from plots of the outcome does the same harm. So does the lasso ([lesson 27](27_many_predictors.ipynb)).

# %% [markdown]
# ## Look, then fit
#
# The plan is fixed, so we may look. A report's first table, often called **Table 1**, describes the sample in each group. We show the outcome and the main covariates.

# %% say="Medians with quartiles, or counts with percentages." slide="The groups differ in refusals and in finances"
def describe(rows):
    cells = {"Applications": str(len(rows))}
    for label, name in {"Payments / income": "pirat", "Loan / value": "lvrat"}.items():
        quartiles = rows[name].quantile([0.5, 0.25, 0.75])
        cells[f"{label}, median (quartiles)"] = "{:.2f} ({:.2f}, {:.2f})".format(
            *quartiles
        )
    for label, yes in {
        "Refused": rows["deny"],
        "Best consumer credit class": rows["chist"] == 1,
        "Public record of bad credit": rows["phist"],
        "Self-employed": rows["selfemp"],
    }.items():
        cells[label] = f"{yes.sum()} ({yes.mean():.0%})"
    return cells


black, white = loans.query("black == 1"), loans.query("black == 0")
sample = pd.DataFrame({"Black": describe(black), "White": describe(white)})
sample


# %% [markdown]
# Lenders refused 28%<!--= black["deny"].mean() --> of the Black applicants and 9%<!--= white["deny"].mean() --> of the white ones. But the Black applicants also borrowed more of the price, and had worse credit records, so we need the model. We check that it is not *separated*, which would make an estimate infinite ([lesson 13](13_separation.ipynb)).

# %%
def fit_loans(formula, rows=loans):
    return smf.glm(formula, rows, family=sm.families.Binomial()).fit()


fit = fit_loans(PLANNED)
print(f"{fit.df_model} coefficients; separated: {is_separated(fit)}")
odds_ratio = odds_ratios(fit).loc["black"].iloc[0]
odds_ratio.round(2).to_frame("black").T

# %% [markdown]
# With the same recorded finances, a Black applicant's odds of refusal were 1.96<!--= odds_ratio["estimate"] --> times a white applicant's. The other coefficients are there only to adjust this one. A spline's coefficients have no meaning one at a time, so we draw its curve for a typical application. `delta_band` gives the probabilities with intervals.

# %% alt="The fitted probability of refusal against debt payments, with bands. Both curves are lowest between a quarter and a third of income, and then rise. The curve for Black applicants is higher." caption="Fitted risk with 95% bands, for an employee with good credit and no earlier mortgage, who borrows four fifths of a house's value." say="A straight line would have missed this shape." slide="The risk rises once debt takes a third of income"
typical = {"lvrat": 0.8, "chist": 1, "mhist": 2, "unemp": 3.2}
typical |= {"phist": 0, "selfemp": 0, "condomin": 0}
debts = np.linspace(0.15, 0.55, 81)

fig, ax = plt.subplots()
for code, label, colour, dashes in [
    (1, "Black", ORANGE, "--"),
    (0, "white", BLUE, "-"),
]:
    band = delta_band(fit, {"pirat": debts, "black": code, **typical})
    ax.plot(debts, band["estimate"], dashes, color=colour, label=label)
    ax.fill_between(debts, band["lower"], band["upper"], color=colour, alpha=0.2)
ax.set(xlabel="Debt payments / income", ylabel="Probability of refusal")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# The risk rises once payments take more than a third of income. The two curves have the same shape because we assumed so; exercise 1 drops that assumption.
#
# For the planned answer we standardise over the Black applicants, because the question is about them. We predict for their applications with `black` set to 0 and then to 1, and take the means. Giving them as `data` makes the interval one for these applicants. For a wider population that they were sampled from, choose them with `weights=`, as in [lesson 18](18_effects.ipynb).

# %% say="Mean risks for the Black applicants' finances, if white (0) and if Black (1)." show="digits 3" slide="Finances account for about half of the gap"
answer = standardise(fit, "black", [0, 1], data=black)
answer.table.round(3)

# %% [markdown]
# By the model, white applicants with these finances would have been refused 19.1%<!--= answer.table["estimate"][0] --> of the time. So the unadjusted gap of 19<!--= 100 * (black["deny"].mean() - white["deny"].mean()) --> points falls to 9.2<!--= 100 * answer.difference["estimate"][1] -->.
#
# ## Does the answer depend on our choices?
#
# The planned checks of overfitting and calibration are in the optional sections, and find no serious problem. Here we run the other planned analyses, together called a **sensitivity analysis**. They make our table of results.

# %% say="Risks of refusal (%), and their gap with its 95% limits." show="digits 1" slide="The gap remains after each planned change"
variants = {
    "Planned": fit,
    "Every column": fit_loans(PLANNED + " + insurance + hirat + single + hschool"),
    "No ratio above 1": fit_loans(PLANNED, loans.query("pirat <= 1 and lvrat <= 1")),
    "Straight lines": fit_loans(f"deny ~ black + pirat + lvrat + {OTHERS}"),
}
headings = ["White, same finances (%)", "Black (%)", "Gap", "Lower", "Upper"]
results = pd.DataFrame(index=list(variants), columns=headings, dtype=float)
for name, model in variants.items():
    found = standardise(
        model, "black", [0, 1], model.model.data.frame.query("black == 1")
    )
    gap = found.difference.loc[1, ["estimate", "lower", "upper"]]
    results.loc[name] = 100 * np.r_[found.table["estimate"], gap]
results.round(1)

# %% [markdown]
# The gaps lie between 7.6<!--= results["Gap"].min() --> and 10.2<!--= results["Gap"].max() --> points, and no interval comes near zero.<!--= results["Lower"] > 2 --> We report the planned one.
#
# No such check can tell us about unrecorded variables. Lenders saw savings, employment histories and the homes themselves. If those were worse for Black applicants, our gap overstates unequal treatment. It could also understate it, because a credit record may already contain bias. Critics of the study pointed to omitted variables and errors in the data. Its authors replied that the gap remained after corrections.
#
# ## The report
#
# A report needs a table that describes the sample, a table of results, and a figure of the main result. We have the tables, so we draw the figure.

# %% alt="Three rates of refusal. The rate for white applicants is lowest, and that for Black applicants is highest. The rate predicted for white applicants with the Black applicants' finances lies about halfway between." caption="Rates of refusal. The two lower points come from the model, with 95% intervals." say="The distance between the two lower points is the gap." slide="The main result, in one figure"
risks = 100 * answer.table
labels = ["White, with the Black\napplicants' finances", "Black"]

figure, ax = plt.subplots(figsize=(6.4, 2.8))
ax.plot(100 * white["deny"].mean(), "White, observed", "s", color=GREY)
ax.plot(risks["estimate"], labels, "o", color=BLUE)
ax.hlines(labels, risks["lower"], risks["upper"], color=BLUE)
ax.set(xlabel="Applications refused (%)", xlim=(0, 35), ylim=(2.5, -0.5))
plt.show()

# %% [markdown]
# Save all three from code, so that no number is copied by hand. They go into a folder `report` beside this notebook. A spreadsheet program can open the tables.

# %% say="Save them from code, so that no number is copied by hand." show="code" slide="A report needs two tables and a figure"
folder = Path("report")
folder.mkdir(exist_ok=True)
sample.to_csv(folder / "sample.csv")
results.round(1).to_csv(folder / "results.csv")
figure.savefig(folder / "main_result.png", dpi=200, bbox_inches="tight")


# %% [markdown] say=["Lenders refused 28%<!--= black['deny'].mean() --> of Black applicants. For white applicants with the same recorded finances we estimate 19%<!--= answer.table['estimate'][0] -->.", "The gap is 9<!--= results['Gap']['Planned'] --> points (95% interval 4<!--= results['Lower']['Planned'] --> to 14<!--= results['Upper']['Planned'] -->).", "Unequal treatment would produce this, but so could unrecorded differences.", "It describes only those who applied, in Boston in 1990."] slide="The report: answer, method, limits"
# Write for someone who knows lending but no statistics. Give the answer first, in probabilities and with its uncertainty. Then say what you did, and what the data cannot show.
#
# > **Black applicants for mortgages in Boston in 1990 were refused more often than white applicants with the same recorded finances.** Lenders refused 28%<!--= black["deny"].mean() --> of Black applicants and 9%<!--= white["deny"].mean() --> of white applicants. We estimate that white applicants with the Black applicants' debts, deposits and credit histories would have been refused 19%<!--= answer.table["estimate"][0] --> of the time. That leaves about 9<!--= results["Gap"]["Planned"] --> extra refusals for every hundred Black applicants (95% confidence interval 4<!--= results["Lower"]["Planned"] --> to 14<!--= results["Upper"]["Planned"] -->).
# >
# > We used a logistic regression on 2380<!--= len(loans) --> applications, 339<!--= len(black) --> of them from Black applicants. We chose the model before fitting it. In cross-validation its predictions were close to the actual rates, except at the highest risks. Three other planned analyses gave gaps of 8<!--= results["Gap"][1:].min() --> to 10<!--= results["Gap"][1:].max() --> points.
# >
# > Unequal treatment would produce such a gap, but these data cannot prove that cause. Lenders saw things that we did not, such as savings. The gap does not count people who were discouraged from applying, or earlier discrimination that affected the finances. The interval ignores differences between lenders, and may be too narrow. The figures describe one city in one year.

# %% [markdown] say=["Draw rows with replacement, and refit.", "Score that fit on its own rows, and on the original table.", "The mean difference is the **optimism**. Subtract it from the model's score."] slide="Optional: did we overfit?"
# ## Did we overfit? (optional)
#
# A model's *apparent* score, on the rows that it was fitted to, is too good. This bias is called the **optimism**, and we estimate it with the *bootstrap* ([lesson 10](10_bootstrap.ipynb)). Draw 2380<!--= len(loans) --> rows with replacement, and refit. Take the new fit's score on its own rows, minus its score on our table. Average that over many resamples.
#
# We use two scores: the AUC and the **calibration slope**. The slope is the coefficient in a logistic regression of the outcome on the predicted log-odds. Below 1, the predictions are too extreme. On a model's own rows it is always exactly 1. For speed we fit by the Fisher scoring of [lesson 2](02_grouped_data.ipynb).

# %%
def quick_fit(X, y):
    beta = np.zeros(X.shape[1])
    for _ in range(10):
        p = special.expit(X @ beta)
        V = np.linalg.inv(X.T * (p * (1 - p)) @ X)
        step = V @ (X.T @ (y - p))
        beta += step
        if np.abs(step).max() < 1e-5:
            break
    return beta, np.sqrt(np.diag(V))


# %% say="A calibration slope below 1 means that predictions are too extreme." slide="The planned model is only slightly overfitted"
def scores(eta, y):
    slope = quick_fit(np.column_stack([np.ones(len(y)), eta]), y)[0][1]
    return np.array([roc_auc_score(y, eta), slope])


X, y = fit.model.exog, fit.model.endog
rng = np.random.default_rng(24)
optimism = []
for _ in range(100):
    drawn = rng.integers(len(y), size=len(y))
    eta = X @ quick_fit(X[drawn], y[drawn])[0]
    optimism.append(scores(eta[drawn], y[drawn]) - scores(eta, y))

validation = pd.DataFrame({"apparent": scores(X @ fit.params, y)}, ["AUC", "slope"])
validation["optimism"] = np.mean(optimism, axis=0)
validation["corrected"] = validation["apparent"] - validation["optimism"]
validation.round(3)

# %% [markdown]
# The AUC falls from 0.81<!--= validation["apparent"]["AUC"] --> to 0.80<!--= validation["corrected"]["AUC"] -->. The corrected slope is 0.93<!--= validation["corrected"]["slope"] -->, with a simulation error of 0.01<!--= np.std(optimism, axis=0)[1] / 10 -->, so there is little overfitting. The loop must repeat every choice that used the outcome. If we had selected covariates, we would have to select again in each resample.
#
# ## Are the probabilities right? (optional)
#
# [Lesson 14](14_prediction.ipynb) checked calibration in bins. A smooth calibration curve needs no bins: `lowess` fits a line to the outcomes near each predicted probability, and joins the results. We give it cross-validated predictions.

# %% alt="Observed share refused against cross-validated probability. The smooth curve follows the diagonal to about one half, and then falls below it. A second curve, from the default settings of lowess, lies flat on zero. Ticks show that most predictions are small." caption="The calibration curve, from two settings of lowess. Each tick is an application." slide="Calibration is good for most applications"
fold = np.arange(len(y)) % 10
held_out = np.empty(len(y))
for turn in range(10):
    beta, _ = quick_fit(X[fold != turn], y[fold != turn])
    held_out[fold == turn] = special.expit(X[fold == turn] @ beta)

smooth = lowess(y, held_out, frac=0.3, it=0, delta=0.005)
robust = lowess(y, held_out, delta=0.005)

fig, ax = plt.subplots()
ax.plot([0, 1], [0, 1], ":", color=GREY, label="perfect")
ax.plot(*smooth.T, color=BLUE, label="lowess, it=0")
ax.plot(*robust.T, "--", color=ORANGE, label="lowess, defaults")
ax.plot(held_out, np.full(len(y), -0.06), "|", color=GREY, alpha=0.2)
ax.set(xlabel="Cross-validated probability of refusal", ylabel="Share refused")
ax.legend(loc="upper left")
plt.show()


# %% [markdown]
# For predictions below one half, which are 96%<!--= (held_out < 0.5).mean() --> of them, the solid curve is within 6<!--= np.ceil(100 * abs(smooth[:, 1] - smooth[:, 0])[smooth[:, 0] < 0.5].max()) --> points of the diagonal. The few highest predictions seem too high. Good calibration means that we predict what lenders *did*, not that they were right.

# %% [markdown] say=["By default it ignores points that lie far from the curve.", "When an outcome is rare, those are the events.", "For a binary response, always pass `it=0`."] tags=["trap"]
# ### Trap: `lowess` treats the events as outliers
#
# The dashed curve says that nobody was refused.<!--= abs(robust[:, 1]) < 0.01 --> By default `lowess` refits three times, giving less weight to points far from the curve. When an outcome is rare, those points are the events. For a binary response, always pass `it=0`.

# %% [markdown] say=["Simulate stepwise selection, with 300 people and 15 covariates.", "One has a small effect, and 14 are only noise."] slide="Optional: how much harm does selection do?"
# ## How much harm does selection do? (optional)
#
# We simulate studies of 300 people with 15 covariates. The first has a coefficient of 0.2<!-- given -->, and the other 14 are only noise. We drop covariates one at a time, and record every step.

# %%
def eliminate(X, y):
    """The columns, estimates and p-values at each step."""
    kept, models = np.arange(1, X.shape[1]), []
    while len(kept):
        beta, se = quick_fit(X[:, [0, *kept]], y)
        p_values = 2 * special.ndtr(-np.abs(beta / se))[1:]
        models.append((kept, beta[1:], p_values))
        kept = np.delete(kept, p_values.argmax())
    return models


rng = np.random.default_rng(24)
paths = []
for _ in range(300):
    noise = np.column_stack([np.ones(300), rng.normal(size=(300, 15))])
    paths.append(eliminate(noise, rng.binomial(1, special.expit(0.2 * noise[:, 1]))))


# %% [markdown]
# A valid p-value for a useless covariate is equally likely to be anywhere between 0 and 1. The figure shows those in the final models. The slider starts at the threshold that matches selection by AIC. Move it to 1, which drops nothing, and then to 0.05.

# %% alt="A histogram of the p-values printed for useless covariates after stepwise selection. All are crowded below the threshold at the far left, high above the flat dashed line that valid p-values would follow." caption="The p-values of useless covariates, in the final models of 300 studies." say="These covariates were kept only by luck." slide="After selection, noise looks significant"
def final_models(threshold):
    """One row for each covariate in each study's final model."""
    rows = []
    for study, models in enumerate(paths):
        for kept, beta, p_values in models:
            if p_values.max() <= threshold:
                rows += [(study, *r) for r in zip(kept, beta, p_values, strict=True)]
                break
    return pd.DataFrame(rows, columns=["study", "column", "estimate", "p"])


def draw_selection(threshold):
    useless = final_models(threshold).query("column > 1")["p"]
    fig, ax = plt.subplots()
    ax.hist(
        useless, np.linspace(0, 1, 21), weights=np.ones(len(useless)) / len(useless)
    )
    ax.axhline(0.05, color=ORANGE, ls="--", label="valid p-values")
    ax.set(xlabel="Printed p-value of a useless covariate", ylabel="Share")
    ax.set_title(f"{(useless < 0.05).mean():.0%} of them are below 0.05")
    ax.legend()


thresholds = [0.05, 0.1, 0.157, 0.3, 0.5, 1]
explore(draw_selection, threshold=widgets.SelectionSlider(options=thresholds, index=2))

# %% say="Its true coefficient is 0.2<!-- given -->. The threshold is 0.05." slide="A small real effect is lost or exaggerated"
selected = final_models(0.05)
real = selected.query("column == 1")["estimate"]
keep_noise = selected.query("column > 1")["study"].nunique() / len(paths)
print(f"studies that keep some noise: {keep_noise:.0%}")
print(f"studies that keep the real effect: {len(real) / len(paths):.0%}")
print(f"its mean estimate when kept: {real.mean():.2f}")

# %% [markdown]
# At 0.05, about half of the studies<!--= 0.42 < keep_noise < 0.6 --> end with a "significant" covariate that is noise. That happens in the full model too, but there the reader can see all 15 tests. The real effect is usually dropped.<!--= len(real) < 150 --> When it is kept, it is overestimated by about half.<!--= 0.28 < real.mean() < 0.33 -->
#
# ## Try it

# %% [markdown] answer="The gaps are 8.9<!--= 100 * free_gap --> and 8.6<!--= 100 * product_gap --> points, close to the planned answer." tags=["exercise"]
# **1. Interactions.** Our model has none. Fit the finances to the white applicants alone, and predict for the Black applicants. Then try the planned model with an interaction between the two splines. What are the gaps?
#
# <details><summary>Answer</summary>
#
# ```python
# white_only = fit_loans(f"deny ~ {FINANCES}", white)
# free_gap = black["deny"].mean() - white_only.predict(black).mean()
# product = fit_loans(PLANNED + " + spline(pirat):spline(lvrat)")
# product_gap = standardise(product, "black", [0, 1], black).difference["estimate"][1]
# print(round(free_gap, 3), round(product_gap, 3))
# ```
#
# They are 8.9<!--= 100 * free_gap --> and 8.6<!--= 100 * product_gap --> points. The interaction improves the fit,<!--= fit.deviance - product.deviance > 21.7 --> but hardly changes the answer. A report must say that these analyses were not planned.
#
# </details>

# %% [markdown] answer=["The EPV is 2.4<!--= y[sixth].sum() / 19 -->. The AUC is 0.82<!--= small_own[0] --> on its own rows, and 0.77<!--= small_rest[0] --> on the rest.", "The calibration slope there is 0.64<!--= small_rest[1] -->."] tags=["exercise"]
# **2. Too few events (optional).** Fit the planned model to every sixth row, starting from row 3 (counted from 0). What is its EPV? Use `scores` on its own rows, and on the rest.
#
# <details><summary>Answer</summary>
#
# ```python
# sixth = np.arange(len(y)) % 6 == 3
# small = sm.GLM(y[sixth], X[sixth], family=sm.families.Binomial()).fit()
# small_own = scores(X[sixth] @ small.params, y[sixth])
# small_rest = scores(X[~sixth] @ small.params, y[~sixth])
# print(y[sixth].sum(), "events", small_own.round(2), small_rest.round(2))
# ```
#
# The EPV is 2.4<!--= y[sixth].sum() / 19 -->. The AUC is 0.82<!--= small_own[0] --> on its own rows and 0.77<!--= small_rest[0] --> on the rest, where the calibration slope is 0.64<!--= small_rest[1] -->. From any of the other five starting rows, the fit is separated.<!--= [is_separated(sm.GLM(y[k::6], X[k::6], family=sm.families.Binomial()).fit()) for k in (0, 1, 2, 4, 5)] --> Such a small study needs a smaller model, or a penalty.
#
# </details>

# %% [markdown] answer="(a) True only at low risk: overall the risk ratio is 1.48<!--= answer.ratio['estimate'][1] -->. (b) Explained does not mean fair. (c) It would copy any discrimination." say=["Do our results support these?", "(a) \u201cBlack applicants were twice as likely to be refused as similar white applicants.\u201d", "(b) \u201cHalf of the gap is fair.\u201d", "(c) \u201cRace improves the fit, so lenders should use it.\u201d"] tags=["exercise"]
# **3. Three headlines.** Do our results support these? (a) "Black applicants were twice as likely to be refused as similar white applicants." (b) "Half of the gap is fair." (c) "Race improves the fit, so lenders should use it."
#
# <details><summary>Answer</summary>
#
# ```python
# cases = delta_band(fit, {"pirat": 0.33, "black": [1, 0], **typical})
# print(cases.round(3), answer.ratio.round(2))
# ```
#
# (a) It depends on which applicants. At low risk, the risk ratio is close to the odds ratio. For our typical application the risks are 7.8% and 4.1%<!--= cases["estimate"] -->, a ratio of 1.9<!--= cases["estimate"][0] / cases["estimate"][1] -->, so "twice" is about right. Over all the Black applicants, the ratio of standardised risks is only 1.48<!--= answer.ratio["estimate"][1] -->. The headline must say whom it describes.
#
# (b) No. We did not ask why the finances differ, or whether lenders judge them correctly.
#
# (c) No. We modelled lenders' decisions, not who repaid. A score trained on those decisions would copy any discrimination in them, and lending by race is wrong and illegal. Removing the column would not be enough, because other covariates can act as substitutes for it.
#
# </details>

# %% [markdown] say="`ns` makes the natural spline, and `afam` is our `black`." show="code" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# loans <- read.csv("data/hmda.csv", stringsAsFactors = TRUE)
# spl <- function(x) {
#   k <- quantile(x, c(0.05, 0.35, 0.65, 0.95))
#   splines::ns(x, knots = k[2:3], Boundary.knots = k[c(1, 4)])
# }
# fit <- glm(deny ~ afam + spl(pirat) + spl(lvrat) + factor(chist) +
#   factor(mhist) + phist + selfemp + condomin + unemp, binomial, loans)
# eta <- predict(fit)[loans$afam == "yes"]
# mean(plogis(eta) - plogis(eta - coef(fit)["afamyes"]))  # the gap
# ```

# %% [markdown] tags=["takeaways"]
# ## Take-aways
#
# - Write down the question, the model and the checks before you relate the outcome to anything.
# - The number of events limits the number of coefficients. Choose them from your knowledge of the subject.
# - After selection, p-values are too small and effects too large.
# - Report the sample, every analysis that you ran, and a figure.
# - Begin with the answer in probabilities, and end with what the data cannot show.
#
# **New terms.** *Events:* the cases of the rarer outcome. *Events per variable:* events divided by coefficients. *Natural cubic spline:* cubic pieces joined at *knots*, with straight ends. *Stepwise selection:* adding or dropping covariates by their p-values or the AIC. *Table 1:* a description of the sample. *Sensitivity analysis:* repeating an analysis under other reasonable choices. *Optimism:* how much better a model scores on its own rows than on new ones. *Calibration slope:* the slope of the outcome on the predicted log-odds.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Munnell, Tootell, Browne and McEneaney (1996), "Mortgage lending in Boston: interpreting HMDA data", *American Economic Review* 86, 25–53. The study itself, with more applicants and covariates than we had.
# - Browne and Tootell (1995), "Mortgage lending in Boston: a response to the critics", *New England Economic Review*, September/October. The objections, and the authors' answers.
# - Ladd (1998), "Evidence on discrimination in mortgage lending", *Journal of Economic Perspectives* 12(2), 41–62. The law, and the wider evidence.
# - Riley and others (2020), "Calculating the sample size required for developing a clinical prediction model", *BMJ* 368, m441. What to use in place of the EPV rule.

# %% [markdown]
# [Homework 24](homework/hw24.ipynb) reviews the course, and leaves the choice of method to you. Then repeat these steps with your own data, or with your project from [homework 15](homework/hw15.ipynb).
