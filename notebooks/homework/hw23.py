# %% [markdown]
# # Homework 23. Missing on purpose
#
# *See how dropping rows hides a strong effect in a study of childhood cancer, and correct the bias.*
#
# This set follows [lesson 23](../23_missing_data.ipynb), and takes about 90 minutes.
#
# Wilms' tumour is a cancer of the kidney in children. In two trials of the US National Wilms Tumor Study, each tumour's *histology* (how it looks under the microscope) was judged favourable or unfavourable. This *reading* was made twice: at the local hospital, and more accurately at a central laboratory. How strongly does the central reading predict a *relapse*, which is a return of the cancer?
#
# Central readings are expensive, and Breslow and Chatterjee (1999) used these data to ask whether fewer would be enough. So we hide most of them. We keep the reading for every child who relapsed, every child whose local reading was unfavourable, and a random sample of all the children, called the *subcohort*.

# %%
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

from course_lib import impute, load, odds_ratios, pool, standardise

### BEGIN KEY
# The spare imports are for the student.
# ruff: noqa: F401
from course_lib.homework import key

### END KEY

# %% [markdown]
# A row is one child. `relapse` is 1 for a relapse during the study. We ignore how long each child was followed. `local` and `central` are 1 for unfavourable histology, `stage` runs from 1 to 4, and `age` is in months. Our model is always `FORMULA`, which compares the two kinds of histology over all stages together. Do not use the table `everything` until the last question.

# %%
everything = load("wilms")
sent = everything.eval("relapse == 1 or local == 1 or subcohort == 1")
children = everything.drop(columns="subcohort")
children["central"] = children["central"].where(sent)

FORMULA = "relapse ~ central"
children.count()

# %% [markdown]
# ## Which readings are missing?
#
# ### Question `mechanism`: The kind of missing data
#
# In `children`, is the central reading "MCAR", "MAR" or "MNAR"? Exactly one of the three is the best description. Give it as text.

# %%
### BEGIN SOLUTION
mechanism = "MAR"
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "mechanism",
    mechanism,
    points=1,
    hint="Answer with one of the three abbreviations.",
    mistakes={
        "Did every child have the same chance of a central reading?": "MCAR",
        "Given the recorded columns, does the hidden one affect the loss?": "MNAR",
    },
)
### END KEY

# %% [markdown]
# ### Question `complete_slope`: Drop the rows
#
# Fit the model to the complete cases, and give the coefficient of `central`.

# %%
### BEGIN SOLUTION
def fit_children(table, formula=FORMULA):
    return smf.glm(formula, table, family=sm.families.Binomial()).fit()


complete = fit_children(children)
complete_slope = complete.params["central"]
### END SOLUTION

# %%
### BEGIN KEY
zero_filled = fit_children(children.fillna(0)).params["central"]
mean_filled = fit_children(children.fillna(children.mean())).params["central"]
key.question(
    "complete_slope",
    complete_slope,
    points=1,
    hint="Check how many rows your fit used, and which covariates.",
    mistakes={
        "That counts every missing reading as favourable.": zero_filled,
        "Our model does not include stage.": (
            fit_children(children, "relapse ~ central + stage").params["central"]
        ),
        "That fills in the mean, instead of dropping the rows.": mean_filled,
        "That uses the readings that we hid.": (
            fit_children(everything).params["central"]
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `extra_terms`: What dropping them did
#
# Dropping rows adds a term to the log-odds of relapse. The term depends on the chances of being kept. Estimate those chances by the shares kept in `children`. Give two numbers: the term for children whose local reading was favourable, and then the term for the other children. If a term changes nothing, its value is the number 0.

# %%
### BEGIN SOLUTION
kept = children["central"].notna().groupby([children["local"], children["relapse"]])
shares = kept.mean().unstack()
extra_terms = np.log(shares[1] / shares[0])
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "extra_terms",
    extra_terms,
    points=2,
    rtol=0.005,
    atol=0.005,
    hint="Find the share kept in each of the four groups by local reading and relapse.",
    mistakes={
        "That is the factor for the odds. What is added to the log-odds?": (
            shares[1] / shares[0]
        ),
        "That compares the numbers kept, and not the shares.": np.log(
            kept.sum().unstack()[1] / kept.sum().unstack()[0]
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `why`: Which way is the bias?
#
# The two readings usually agree. Do the complete cases overestimate or underestimate the coefficient of `central`, and roughly by how much? Use your two terms. Would the bias be smaller in a study ten times as large? Write three or four sentences.
#
# ### BEGIN SOLUTION
# Among the complete cases, the log-odds are raised by 1.8<!--= extra_terms[0] --> for children with a favourable local reading, and not at all for the others. Most of the first group have a favourable central reading too. So the log-odds rise much more for favourable histology than for unfavourable. The coefficient is therefore underestimated, by a little less than 1.8<!--= extra_terms[0] -->, because the readings sometimes disagree. The loss depends on both the outcome and a covariate, so a larger study would only estimate the wrong number more precisely.
# ### END SOLUTION

# %%
### BEGIN KEY
key.written(
    "why",
    rubric={
        "Sees that the extra term differs between the groups that are compared": 1,
        "Concludes that the coefficient is underestimated, by about 1 to 2": 1,
        "Says that more data would not remove the bias": 1,
    },
)
### END KEY

# %% [markdown]
# ### Question `simpler_risk`: A simpler design
#
# Suppose that the study had ignored the local reading, and sent only the children who relapsed and the subcohort to the laboratory. The next cell makes that table. From `simpler`, estimate the probability of relapse for a child in the trials with unfavourable central histology. You may use any valid method.

# %%
chosen = everything.eval("relapse == 1 or subcohort == 1")
simpler = everything[["relapse"]].copy()
simpler["central"] = everything["central"].where(chosen)

### BEGIN SOLUTION
chance_kept = simpler["central"].notna().groupby(simpler["relapse"]).mean()
too_high = np.log(chance_kept[1] / chance_kept[0])
b0, b_central = fit_children(simpler).params
simpler_risk = special.expit(b0 + b_central - too_high)
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "simpler_risk",
    simpler_risk,
    points=2,
    atol=0.025,
    hint="What does the loss depend on now, and which coefficients does that affect?",
    mistakes={
        "Relapses are too common among the children who have a reading.": (
            special.expit(b0 + b_central)
        ),
        "The correction has the wrong sign.": special.expit(b0 + b_central + too_high),
        "That is too low. Is it for unfavourable histology?": special.expit(
            b0 - too_high
        ),
    },
)
### END KEY

# %% [markdown]
# ## Multiple imputation
#
# ### Question `rubin`: Rubin's rules
#
# Write a function that takes two arrays: the $M$ estimates of one coefficient, and their $M$ standard errors. It returns the pooled estimate and its standard error, in that order. Write the formulas yourself, without `pool`.

# %%
def rubin(estimates, ses):
    """The pooled estimate and standard error from M imputations."""
    ### BEGIN SOLUTION
    between = np.var(estimates, ddof=1)
    total = np.mean(ses**2) + (1 + 1 / len(estimates)) * between
    return np.mean(estimates), np.sqrt(total)
    ### END SOLUTION


# %%
### BEGIN KEY
def pooled_with(variance):
    return lambda b, se: (b.mean(), np.sqrt(variance(b, se, len(b))))


key.question(
    "rubin",
    rubin,
    points=3,
    hint="The total variance has a part within the imputations and a part between them.",
    shown=[
        (np.array([0.4, 1.1, 0.9]), np.array([0.2, 0.6, 0.3])),
        (np.array([-2.0, -2.4, -1.7, -2.2, -1.5]), np.array([0.5, 0.4, 0.5, 0.6, 0.4])),
    ],
    unseen=[
        (np.array([3.0, 5.0]), np.array([1.0, 2.0])),
        (np.full(4, 0.7), np.array([0.1, 0.2, 0.3, 0.4])),
    ],
    mistakes={
        "That leaves out the variance between the imputations.": pooled_with(
            lambda b, se, M: np.mean(se**2)
        ),
        "That leaves out the correction for a finite M.": pooled_with(
            lambda b, se, M: np.mean(se**2) + b.var(ddof=1)
        ),
        "The sample variance divides by M - 1, which is not NumPy's default.": (
            pooled_with(lambda b, se, M: np.mean(se**2) + (1 + 1 / M) * b.var())
        ),
        "Square the standard errors before you average them.": pooled_with(
            lambda b, se, M: se.mean() ** 2 + (1 + 1 / M) * b.var(ddof=1)
        ),
        "The second number is a variance.": lambda b, se: (
            b.mean(),
            rubin(b, se)[1] ** 2,
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `needed`: How many tables?
#
# In another study, a first run shows that one coefficient has a standard deviation of 0.09<!-- given --> between imputations, and a standard error of 0.2<!-- given --> within each. The pooled estimate changes with the seed. How many imputations would reduce its standard deviation over seeds to 0.01<!-- given -->?

# %%
### BEGIN SOLUTION
needed = round((0.09 / 0.01) ** 2)
### END SOLUTION

# %%
### BEGIN KEY
key.question(
    "needed",
    needed,
    points=1,
    hint="The pooled estimate is a mean of M independent draws.",
    mistakes={
        "The error of a mean falls with the square root of M.": round(0.09 / 0.01),
        "The variance within imputations is not a simulation error.": round(
            (0.09**2 + 0.2**2) / 0.01**2
        ),
    },
)
### END KEY

# %% [markdown]
# ### Question `imputed_slope`: Use all the children
#
# Return to `children`. Estimate the coefficient of `central` in our model by multiple imputation, with at least 50 tables. Use `impute`, which draws a binary column from a logistic regression. You must decide which columns to give it. The tolerance allows for any seed.

# %%
### BEGIN SOLUTION
tables = impute(children[["relapse", "local", "central"]], M=50, rng=23)
fits = [smf.logit(FORMULA, table).fit(disp=False) for table in tables]
pooled = pool([pd.DataFrame({"estimate": f.params, "se": f.bse}) for f in fits])
imputed_slope = pooled["estimate"]["central"]
pooled.round(2)
### END SOLUTION

# %%
### BEGIN KEY
def mean_slope(columns):
    """With one binary covariate, the slope is the log of the table's odds ratio."""
    counts = [pd.crosstab(children["relapse"], x).to_numpy() for x in columns]
    return np.mean([np.log(a * d / (b * c)) for (a, b), (c, d) in counts])


def imputed_from(*names):
    return [t["central"] for t in impute(children[[*names, "central"]], rng=23)]


rng = np.random.default_rng(23)
linear = smf.ols("central ~ relapse + local", children).fit()
normal_draws = rng.normal(linear.predict(children), linear.scale**0.5, (10, len(sent)))
normal_fits = [
    fit_children(children.fillna({"central": pd.Series(x)})) for x in normal_draws
]
# Imputing each outcome separately is valid too, so the key lies between the two answers.
separately = impute(children, M=50, by="relapse", rng=23)
key.question(
    "imputed_slope",
    (imputed_slope + mean_slope([t["central"] for t in separately])) / 2,
    points=3,
    atol=0.07,
    hint="Include the model's columns, and every column that affects the loss.",
    mistakes={
        "That is no better than the complete cases. What else decided who was sent?": (
            mean_slope(imputed_from("relapse", "stage"))
        ),
        "The effect is weakened. Did the imputation model include the outcome?": (
            mean_slope(imputed_from("local", "stage"))
        ),
        "Normal draws give this. A binary column needs a logistic regression.": (
            np.mean([f.params["central"] for f in normal_fits])
        ),
        "That uses the readings that we hid.": mean_slope([everything["central"]]),
        "Filling in the most likely value gives this. Draw at random.": zero_filled,
        "Filling in the mean gives this. Draw at random.": mean_filled,
    },
)
### END KEY

# %% [markdown]
# ### Question `methods`: Check it, and report it
#
# Here we can see the hidden values. Fit the model to `everything`, and compare its odds ratio and interval with those from the complete cases and from your imputation. Then write a paragraph for a medical journal on how you handled the missing readings. Finally, suppose that doctors had sent the samples that worried them, for reasons that nobody recorded. Would you be as confident?

# %%
### BEGIN SOLUTION
full = fit_children(everything)
results = {
    "complete cases": odds_ratios(complete),
    "imputed": pool([odds_ratios(f) for f in fits]),
    "everything": odds_ratios(full),
}
ratios = pd.DataFrame({name: table.iloc[-1] for name, table in results.items()})
ratios = ratios.loc[["estimate", "lower", "upper"]]
ratios.round(1)
### END SOLUTION

# %% [markdown]
# ### BEGIN SOLUTION
# Central histology was missing for 2670<!--= (~sent).sum() --> of 4028<!--= len(sent) --> children, all of whom had a favourable local reading and no relapse. Within that group the samples were chosen at random, so the readings are missing at random by design. We imputed them 50 times by logistic regression on relapse and the local reading, and pooled by Rubin's rules. Over all stages together, unfavourable histology multiplied the odds of relapse by 5.8<!--= ratios["imputed"].iloc[0] --> (95% interval 4.5<!--= ratios["imputed"].iloc[1] --> to 7.4<!--= ratios["imputed"].iloc[2] -->). The complete cases gave 1.5<!--= ratios["complete cases"].iloc[0] -->, which the design biases downwards.
#
# All the readings give 6.2<!--= ratios["everything"].iloc[0] --> (5.0<!--= ratios["everything"].iloc[1] --> to 7.7<!--= ratios["everything"].iloc[2] -->), so a well-chosen third of them did nearly as well. If doctors had chosen the samples, their choice might have depended on the true histology, even among children with the same recorded values. That is MNAR. The data could not show it, so I would add a sensitivity analysis.
# ### END SOLUTION

# %%
### BEGIN KEY
key.written(
    "methods",
    rubric={
        "Compares the three odds ratios, with a pooled interval for the imputed one": 1,
        "States how many were missing and why, the imputation's columns, and M": 2,
        "Sees that MAR holds here by design, and could not be checked otherwise": 1,
    },
)
### END KEY
