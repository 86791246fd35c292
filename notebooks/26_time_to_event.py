# %% [markdown] say=["Rossi's experiment: 432<!--= len(rossi) --> people who left prison in Maryland in the 1970s.", "Half of them, chosen at random, received financial aid.", "**Were they arrested less often, or later?**"] slide="Does money after prison prevent a new arrest?"
# # 26. Time to an event: hazards and survival curves
#
# *Ask when an event happens, and use the people who were still waiting when the study stopped.*
#
# A person who leaves prison often has no job and little money. Would a small income for a time make a new arrest less likely?
#
# So far we have asked *whether* something happened. But an arrest after one week is different from an arrest after fifty. And "not arrested" means only "not arrested while we were watching". The methods for such data are called *survival analysis*. Logistic regression can do the work, if we rearrange the table.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - estimate a survival curve when some times are censored;
# - build a person-period table, and model the hazard with a logit or cloglog link;
# - test for proportional hazards, and report risks with intervals;
# - analyse a treatment that starts late, without using the future.
#
# **You need:** likelihood-ratio tests ([lesson 6](06_submodels.ipynb)), and rates and the Poisson distribution ([lesson 20](20_counts.ipynb)).
#
# **Time:** about 50 minutes in class, or 100 minutes on your own.

# %%
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
import statsmodels.formula.api as smf

from course_lib import anova, delta_method, load, odds_ratios
from course_lib.figures import BLUE, GREEN, GREY, ORANGE, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown]
# ## The experiment
#
# Rossi, Berk and Lenihan (1980) followed 432<!--= len(rossi) --> people for one year after they left prisons in Maryland in the 1970s. Half of them, chosen at random, received financial aid (`fin` is 1). We also know each person's `age` at release, and their number of earlier convictions, `prio`. The event is the first arrest, which is not proof of a crime.
#
# If `arrest` is 1, then `week` is the week of the arrest. If it is 0, then `week` is the last week in which the person was observed. The observed time is their *follow-up*.

# %% alt="Twelve horizontal lines, one for each person, start at release. Four end early in a cross, which marks an arrest. The other eight end at week 52 in an arrowhead." caption="The follow-up of the first twelve people." say="A *censored* time: we know only that the arrest had not happened yet." slide="For most people, we never see the event"
rossi = load("rossi")
few = rossi.head(12)

fig, ax = plt.subplots()
ax.hlines(few.index, 0, few["week"], color=GREY, lw=1)
ends = [(1, "X", ORANGE, "arrested"), (0, ">", BLUE, "censored")]
for arrest, marker, colour, label in ends:
    last = few.loc[few["arrest"] == arrest, "week"]
    ax.plot(last, last.index, marker, color=colour, ms=8, label=label)
ax.set(xlabel="Weeks since release", ylabel="Person", xlim=(0, 54), yticks=few.index)
ax.invert_yaxis()
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown] say=["$n_t$ people are *at risk* in week $t$: still observed, and not yet arrested.", "$r_t$ of them are arrested in that week. The *hazard* is $\\lambda_t$.", "*Survival*, $S(t)$, is the chance of no arrest by the end of week $t$."] slide="The hazard is the chance for one period"
# In all, 114<!--= rossi["arrest"].sum() --> people were arrested. For the other 318<!--= (rossi["arrest"] == 0).sum() -->, we know only that any arrest came after week 52. Their times are **censored**. We cannot average the column `week`, because it treats each of them as arrested in week 52. We cannot drop them either, because they stayed free for longest.
#
# ## One week at a time
#
# Suppose that a person reaches week $t$ with no arrest. What is the probability of an arrest in that week? This is the **hazard**, $\lambda_t$.
#
# The people who are still observed at the start of week $t$, and have not yet had the event, are **at risk**. If there are $n_t$ of them, and $r_t$ are arrested in that week, we estimate the hazard by $r_t / n_t$. A censored person counts in $n_t$ up to and including their last week.
#
# To have no arrest by the end of week $t$, a person must avoid one in week 1, then in week 2, and so on. The probability of that is a product, $S(t)$, which is called the **survival curve**:
#
# $$\hat\lambda_t = \frac{r_t}{n_t}, \qquad S(t) = (1 - \lambda_1)(1 - \lambda_2) \cdots (1 - \lambda_t) .$$
#
# With the estimates $\hat\lambda_t$, this product is the **Kaplan-Meier estimate**. The *risk* of an arrest by week $t$ is $1 - S(t)$.

# %% say="The group with no aid. Each survival is the one above it, times one minus the hazard." show="output" slide="Kaplan-Meier multiplies the weekly chances"
WEEKS = np.arange(1, 53)


def kaplan_meier(people):
    last, arrested = people["week"], people["arrest"] == 1
    n = np.array([(last >= t).sum() for t in WEEKS])
    r = np.array([(arrested & (last == t)).sum() for t in WEEKS])
    columns = {"at risk": n, "arrests": r, "hazard": r / n}
    table = pd.DataFrame(columns, index=WEEKS).rename_axis(columns="week")
    return table.assign(survival=(1 - table["hazard"]).cumprod())


no_aid, aid = rossi[rossi["fin"] == 0], rossi[rossi["fin"] == 1]
kaplan_meier(no_aid).head(8).round(4)

# %% [markdown]
# In statsmodels, `SurvfuncRight` does the same calculation.

# %%
survival = [kaplan_meier(people)["survival"] for people in (no_aid, aid)]
for name, people, ours in [("no aid", no_aid, survival[0]), ("aid", aid, survival[1])]:
    theirs = sm.SurvfuncRight(people["week"], people["arrest"]).surv_prob[-1]
    print(f"{name:6}  S(52) by hand {ours[52]:.6f}   statsmodels {theirs:.6f}")

# %% [markdown]
# After a year, 69.4% of the people with no aid had not been arrested, compared with 77.8%<!--= survival[0][52], survival[1][52] --> of those with aid. These are just the plain shares,<!--= np.allclose([s[52] for s in survival], 1 - rossi.groupby("fin")["arrest"].mean()) --> because nobody in this study was censored before week 52.
#
# ## When follow-up differs
#
# In most studies, some people move away, or join shortly before the end. The slider chooses a share of the group with no aid, and stops observing each of them after a random week. If they had not been arrested by then, they are *lost*.
#
# Kaplan-Meier treats the lost people as censored. Two simpler methods count them as never arrested, or leave them out. Which curve stays near the full data?

# %% alt="Survival curves after some people are lost. The Kaplan-Meier curve stays near the curve from the full data. Counting the lost as not arrested gives a curve that is too high, and leaving them out gives one that is far too low." caption="Three estimates for the group with no aid, when follow-up is cut short for half of it." say="We stop observing a share of the group with no aid, each at a random week." slide="'Did it happen?' misleads when follow-up differs"
rng = np.random.default_rng(26)
draw, stop = rng.random(len(no_aid)), rng.integers(1, 52, len(no_aid))


def estimates(share):
    lost = (draw < share) & (stop < no_aid["week"])
    seen = no_aid.assign(week=np.where(lost, stop, no_aid["week"]))
    seen.loc[lost, "arrest"] = 0
    tables = {
        "lost count as not arrested": seen.assign(week=seen["week"].mask(lost, 52)),
        "Kaplan-Meier": seen,
        "lost are left out": seen[~lost],
    }
    return pd.DataFrame({k: kaplan_meier(v)["survival"] for k, v in tables.items()})


def draw_loss(share):
    curves = estimates(share)
    fig, ax = plt.subplots()
    ax.step(WEEKS, survival[0], where="post", color="0.8", lw=6, label="full data")
    styles = zip(curves, ["--", "-", ":"], [ORANGE, BLUE, GREEN], strict=True)
    for name, dashes, colour in styles:
        ax.step(WEEKS, curves[name], dashes, where="post", color=colour, label=name)
    ax.set(xlabel="Weeks since release", ylabel="Share not arrested", ylim=(0.3, 1.01))
    ax.legend(loc="lower left")


explore(draw_loss, share=widgets.FloatSlider(0.5, max=0.8, step=0.1))


# %% [markdown] say=["The people who stay must represent the people who are lost.", "That fails if people leave *because* the event is near.", "The data cannot test it. Ask why each person left."] slide="Kaplan-Meier needs independent censoring"
# With a share of one half, Kaplan-Meier estimates $S(52)$ as 70%<!--= estimates(0.5).iloc[-1, 1] -->. Counting the lost as not arrested gives 77%<!--= estimates(0.5).iloc[-1, 0] -->, because it misses their later arrests. Leaving them out gives 60%<!--= estimates(0.5).iloc[-1, 2] -->, because people with an early arrest had little time to be lost, and so mostly remain. A logistic regression of `arrest` would make one of these errors.
#
# Kaplan-Meier works because the people who stay have the same hazard as the people who were lost. This assumption is called **independent censoring**. It would be false if people disappeared because they expected an arrest. The data cannot test it, so find out why people left. In a regression, it needs to hold only among people with the same covariates.

# %% [markdown] say=["A person's likelihood, from the hazards $\\lambda_t$. Each factor is one 'yes' or 'no'.", "So give each person one row for each week at risk."] slide="Each week at risk is one binary trial"
# ## The person-period table
#
# To add covariates we need a likelihood. Take one person who is arrested in week 3, and another who is censored after week 3. The probabilities of what we saw are
#
# $$\text{arrested: } (1 - \lambda_1)(1 - \lambda_2)\,\lambda_3, \qquad \text{censored: } (1 - \lambda_1)(1 - \lambda_2)(1 - \lambda_3) .$$
#
# These are exactly the likelihoods of three binary trials, with the results 0, 0, 1 and 0, 0, 0. So we give each person one row for each week at risk. The response `y` is 1 only in the week of an arrest. This is the **person-period table**.

# %% say="The last rows of person 0, who was arrested in week 20, and the first rows of person 1. The response is `y`." show="output" slide="The person-period table has a row for each week at risk"
def person_periods(people):
    rows = people.loc[people.index.repeat(people["week"])]
    rows = rows.reset_index(names="person")
    last = rows["week"]
    week = rows.groupby("person").cumcount() + 1
    return rows.assign(week=week, y=(week == last) * rows["arrest"])


periods = person_periods(rossi)
periods.loc[17:21, ["person", "week", "y", "fin", "age", "prio"]]

# %% [markdown] say=["$\\mathbf{x}$ holds a person's covariates, with coefficients $\\beta$.", "The intercept $\\alpha_t$ changes with the week $t$. We make it a straight line in $\\log t$."] slide="A logit model for the hazard"
# The table has 19,809<!--= len(periods) --> rows. One person supplies many rows, but the standard errors need no correction. The product is the true likelihood, because each hazard is a probability *given* no earlier arrest.
#
# Now any model for a binary response is a model for the hazard. Time is one of its covariates:
#
# $$\text{logit}(\lambda_t) = \alpha_t + \mathbf{x}^\top \beta .$$
#
# The intercept $\alpha_t$ describes how the hazard changes with time. With a few periods and many events in each, use a factor, `C(week)`, which gives each period its own intercept. But some of our weeks have no arrest, so we use a smooth curve, $\alpha_t = a + b \log t$, and test it later.

# %%
links = sm.families.links


def fit_hazard(terms, rows=periods, link=links.CLogLog):
    return smf.glm(f"y ~ {terms}", rows, family=sm.families.Binomial(link())).fit()


TERMS = "np.log(week) + fin + age + prio"
logistic = fit_hazard(TERMS, link=links.Logit)
print(f"odds ratio for aid: {np.exp(logistic.params['fin']):.3f}")

# %% [markdown] say=["Events come at the rate $\\mu_t$ a week, so $e^{-\\mu_t}$ is the chance of none.", "$e^{\\beta_j}$ multiplies that rate. It is the *hazard ratio*."] slide="The cloglog link comes from a Poisson rate"
# In any week, aid multiplies the odds of an arrest by 0.70<!--= np.exp(logistic.params["fin"]) -->. But this odds ratio would change if our periods were months or years. Our function's default link avoids that problem.
#
# ## The cloglog link
#
# An arrest can happen at any moment. Suppose that in week $t$ the events come at the rate $\mu_t$, as in [lesson 20](20_counts.ipynb). The Poisson probability of no event is $e^{-\mu_t}$, and the hazard is the probability of at least one. As in Poisson regression, we make the log of the rate linear. Solving for $\log \mu_t$ gives a new link:
#
# $$\lambda_t = 1 - e^{-\mu_t}, \qquad \log\{-\log(1 - \lambda_t)\} = \log \mu_t = \alpha_t + \mathbf{x}^\top \beta .$$
#
# This is the **complementary log-log** link, or *cloglog*. One more unit of $x_j$ multiplies the rate by $e^{\beta_j}$. Most books use the word "hazard" for this rate too, so $e^{\beta_j}$ is called the **hazard ratio**. If it is the same at all times, as this model assumes, we have **proportional hazards**. Then the ratio does not depend on the length of a period. For this link, `odds_ratios` gives hazard ratios.

# %% say="Hazard ratios with 95% limits: for aid (`fin`), a year of `age`, and an earlier conviction (`prio`)." show="rows 2-4; columns estimate, lower, upper; digits 2" slide="With aid, the hazard seems to be lower"
cloglog = fit_hazard(TERMS)
odds_ratios(cloglog).droplevel("level").round(4)

# %% [markdown]
# Compare two people at risk, with the same age and convictions. The one with aid has 0.71<!--= np.exp(cloglog.params["fin"]) --> times the hazard of the other, with a 95% interval from 0.49 to 1.02<!--= np.exp(cloglog.conf_int().loc["fin"]) -->. Each earlier conviction multiplies the hazard by 1.10<!--= np.exp(cloglog.params["prio"]) -->. The ratio for $\log t$ is above 1, so the hazard rises during the year.
#
# The logit gave almost the same answer, because a tiny probability is nearly equal to its odds and its rate. The link matters more when the periods are long.
#
# ## Check the model
#
# With binary rows, the deviance of 1366.14<!--= cloglog.deviance --> is no test of fit. So we compare the model with larger ones. To test proportional hazards, we add the interaction of a covariate with time. We also try squared terms, and interactions with aid.

# %% say="Likelihood-ratio tests, each of one term added to the model. An interaction with time tests proportional hazards." show="output" slide="The hazard ratio for age seems to change with time"
rivals = [f"np.log(week):{name}" for name in ["fin", "age", "prio"]]
rivals += ["I(np.log(week)**2)", "I(age**2)", "I(prio**2)", "fin:age", "fin:prio"]
larger = {term: fit_hazard(f"{TERMS} + {term}") for term in rivals}
tests = pd.DataFrame({k: anova(cloglog, fit).iloc[1] for k, fit in larger.items()}).T
tests[["deviance", "p_value"]].rename(columns={"deviance": "drop in deviance"}).round(3)

# %% [markdown]
# Nothing suggests that the hazard ratio for aid changes with time ($p = 0.71$<!--= tests.loc["np.log(week):fin", "p_value"] -->), although 114<!--= rossi["arrest"].sum() --> events could reveal only a large change. The ratio for age does seem to change ($p = 0.010$<!--= tests.loc["np.log(week):age", "p_value"] -->). Only the young have a rising hazard, as exercise 4 shows, so we keep the interaction. We leave out `fin:age`, which has weaker evidence ($p = 0.049$<!--= tests.loc["fin:age", "p_value"] -->). After eight tests, either result could be chance, so we check below that our answer depends on neither.
#
# ## From hazards back to risks
#
# A hazard ratio does not say how many people are arrested. For that we predict the hazards and multiply, as Kaplan-Meier does. We give *everyone* all 52 weeks, even those who were arrested early. Then we compute each person's survival curve, once with no aid and once with aid, and average over the people. This is standardisation, but `standardise` would give only the mean weekly hazard.

# %% alt="Survival curves for the two groups over one year. Both fall from one, and the curve with no aid falls faster. Each smooth curve from the model stays close to its group's Kaplan-Meier steps." caption="The model's standardised survival curves, and the Kaplan-Meier steps." say="Predict 52 hazards for each person, multiply the chances of no arrest, and average." slide="The model follows the Kaplan-Meier curves"
FINAL = TERMS + " + np.log(week):age"
final = fit_hazard(FINAL)
all_weeks = person_periods(rossi.assign(week=52))

fig, ax = plt.subplots()
fitted = []
for fin, name, colour, dashes in [(0, "no aid", ORANGE, "--"), (1, "aid", BLUE, "-")]:
    hazards = final.predict(all_weeks.assign(fin=fin)).to_numpy().reshape(-1, 52)
    fitted.append((1 - hazards).cumprod(axis=1).mean(axis=0))
    ax.step(WEEKS, survival[fin], where="post", color=colour, lw=0.8)
    ax.plot(WEEKS, fitted[fin], dashes, color=colour, lw=2, label=f"model, {name}")
ax.plot([], [], color=GREY, lw=0.8, label="Kaplan-Meier")
ax.set(xlabel="Weeks since release", ylabel="Share not arrested", ylim=(0.6, 1.01))
ax.legend(loc="lower left")
plt.show()


# %% [markdown]
# The largest gap between the model and the steps is 0.02<!--= np.abs(np.array(fitted) - survival).max() -->. This check is fair only because the groups were chosen at random, and so have similar covariates.
#
# A new study would have other coefficients, and also other people to average over. So each result's variance has two parts. `delta_method` ([lesson 9](09_delta_method.ipynb)) gives the part from the coefficients. The other is the variance of a mean of $N$ people's risks. `patsy.dmatrix` builds the design matrix for the new rows.

# %% say="The risk of an arrest within one year, with 95% limits. The interval for the difference just includes zero." show="columns estimate, lower, upper; digits 3" slide="Aid may help, but the evidence is weak"
def one_year_risks(terms):
    fit, design = fit_hazard(terms), patsy.dmatrix(terms, periods).design_info
    matrices = [patsy.dmatrix(design, all_weeks.assign(fin=fin)) for fin in (0, 1)]

    def risks(beta):
        rates = np.exp(np.array(matrices) @ np.array(beta)).reshape(2, -1, 52)
        risk = 1 - np.exp(-rates.sum(axis=2))
        each = {"no aid": risk[0], "aid": risk[1], "difference": risk[1] - risk[0]}
        return pd.DataFrame(each)

    table = delta_method(lambda beta: risks(beta).mean(), fit.params, fit.cov_params())
    mean, se = table["estimate"], np.hypot(table["se"], risks(fit.params).sem())
    return table.assign(se=se, lower=mean - 1.96 * se, upper=mean + 1.96 * se)


report = one_year_risks(FINAL)
report.round(3)


# %% [markdown]
# We estimate that 30% of such people would be arrested within a year with no aid, and 23%<!--= report["estimate"][:2] --> with aid. Aid was given at random, so the difference estimates its effect: 7.6<!--= -100 * report.loc["difference", "estimate"] --> fewer people arrested in each 100. The 95% interval runs from 15.5<!--= -100 * report.loc["difference", "lower"] --> fewer to 0.4<!--= 100 * report.loc["difference", "upper"] --> more. So the aid may help a lot, or hardly at all.
#
# The difference is 7.5<!--= -100 * one_year_risks(TERMS).iloc[2, 0] --> with no interaction, and 8.0<!--= -100 * one_year_risks(FINAL + " + fin:age").iloc[2, 0] --> if we add `fin:age` too. The ratio of the two risks, 0.75<!--= report.iloc[1, 0] / report.iloc[0, 0] -->, is closer to 1 than the final model's hazard ratio of 0.70<!--= np.exp(final.params["fin"]) -->. A hazard ratio is not a risk ratio.

# %% [markdown] say=["Does a job prevent arrest? Compare those who *ever* found one with the rest.", "But to find a job in week 30, you must reach week 30 with no arrest. This causes *immortal time bias*.", "**Split the row when the job starts.** Only the time after that counts for the job."] tags=["trap"]
# ### Trap: a covariate that is known only after the start
#
# Does a job prevent arrest? `first_job` is the first week in which a person had a job, and it is missing if they had none during their follow-up. It seems natural to compare the people who *ever* found a job with the rest.
#
# But someone who found a job in week 30 must have had no arrest before then. Those 29 safe weeks are counted for the job, although the person had no job yet. This error is called **immortal time bias**, because the event was impossible during the wait.
#
# The solution is a **time-varying covariate**, which can have a new value in each row. *A row may use only what was known when it began*. But a job starts in the middle of a row. If the covariate waits for the next row, it misses the first days of the job, and the ratio moves towards 1. So we split that row in two. The rows now differ in length, so we fit the rate $\mu_t$ by Poisson regression, with the length as the exposure.
#
# `end` is the time at which follow-up ended, and `start` is the time of the job. We know only the weeks, so we put an arrest in the middle of its week, and a job in the middle of that week's time at risk.

# %% say="Person 356 found a job in week 19, and was arrested later in that week. `so_far` is 1 after the job starts." show="output" slide="Split the row when the job starts"
def split_rows(people):
    rows = person_periods(people)
    begin, end = rows["week"] - 1, np.minimum(rows["week"], rows["end"])
    cut = rows["start"].fillna(np.inf).clip(begin, end)
    before = rows.assign(so_far=0, length=cut - begin, y=rows["y"] * (cut == end))
    after = rows.assign(so_far=1, length=end - cut)
    return pd.concat([before, after], ignore_index=True).query("length > 0")


rossi["end"] = rossi["week"] - rossi["arrest"] / 2
job = rossi["first_job"]
rossi["start"] = (job - 1 + np.minimum(job, rossi["end"])) / 2
pieces = split_rows(rossi.assign(ever=job.notna().astype(int)))
pieces.query("person == 356")[["week", "so_far", "length", "y"]].tail(3)


# %% say="Hazard ratios with 95% limits, for a job at any time (`ever`) and a job that has already started (`so_far`)." show="output; digits 2" slide="Using the future makes a job look far more helpful"
def job_ratio(name, rows):
    model = smf.poisson(f"y ~ {FINAL} + {name}", rows, exposure=rows["length"])
    return odds_ratios(model.fit(disp=False)).loc[[name]].droplevel("level")


jobs = pd.concat(job_ratio(name, pieces) for name in ["ever", "so_far"])
jobs.drop(columns="se").round(3)

# %% [markdown]
# These rate ratios are hazard ratios. The wrong analysis gives 0.33, and the correct one gives 0.63<!--= jobs["estimate"] -->. Even that is only an association, because jobs were not given at random.
#
# ## Your own data (optional)
#
# Choose a clear start, such as surgery, and a length for the periods. Round the time of an event *up*, to the end of its period. Round a censored time to the *nearest* whole period, so that a last period counts only if you saw more than half of it. For `split_rows`, round every time up, and give the exact `end` and `start` if you have them. Then cut the follow-up into 15 periods or more, because the model has one rate for a whole period.
#
# Sometimes another event makes yours impossible, as death makes an arrest impossible. This is called a *competing risk*. If you treat it as censoring, $1 - S(t)$ overestimates the share who really have your event.
#
# ## Try it

# %% [markdown] answer=["The hazards are 1/5 in week 2 and 1/3 in week 4.", "So $S(4) = 4/5 \\times 2/3 = 0.53$<!--= 4 / 5 * 2 / 3 -->. The table has 19<!--= 2 + 3 + 4 + 4 + 6 --> rows."] tags=["exercise"]
# **1. Five people.** Two people are arrested, in weeks 2 and 4. Three others are censored, after weeks 3, 4 and 6. Find the Kaplan-Meier estimate of $S(4)$ by hand. How many rows does the person-period table have?
#
# <details><summary>Answer</summary>
#
# In week 2, all five are at risk, so the hazard is 1/5. In week 4, three are at risk, including the one who is censored at the end of that week. So $S(4) = 4/5 \times 2/3 = 0.53$<!--= 4 / 5 * 2 / 3 -->. The table has $2 + 4 + 3 + 4 + 6 = 19$ rows.
#
# </details>

# %% [markdown] answer=["Poisson regression gives 0.72<!--= np.exp(rates.params['fin']) -->, almost the same as cloglog.", "But it assumes a constant hazard, and the data reject that: $p = 0.002$<!--= constant -->."] tags=["exercise"]
# **2. A constant hazard.** Fit a Poisson regression of `arrest` on `fin`, `age` and `prio`, with one row for each person and `week` as the exposure. Compare its rate ratio for aid with our hazard ratio. What does it assume about time, and do the data agree?
#
# <details><summary>Answer</summary>
#
# ```python
# rates = smf.poisson("arrest ~ fin + age + prio", rossi, exposure=rossi["week"])
# rates = rates.fit(disp=False)
# constant = anova(fit_hazard("fin + age + prio"), cloglog)["p_value"].iloc[1]
# print(f"rate ratio {np.exp(rates.params['fin']):.2f}, p = {constant:.3f}")
# ```
#
# The rate ratio is 0.72<!--= np.exp(rates.params["fin"]) -->, almost the same. But this model gives each person one rate for the whole year. It is nearly our cloglog model without $\log t$, which the data reject ($p = 0.002$<!--= constant -->).
#
# </details>

# %% [markdown] answer=["It is 0.03<!--= letters.iloc[0, 0] -->, and all of that is immortal time bias.", "For 'received one so far' the interval includes 1: it is 0.9 to 2.2<!--= letters.iloc[1, 2:] -->."] say="We plan a letter for each person, in a random week. It arrives only if they have not been arrested, and it does nothing. What hazard ratio will 'ever received a letter' have?" tags=["exercise"]
# **3. A letter that does nothing.** We send each person a letter at the end of a random week. It arrives only if they have not been arrested yet. Guess the hazard ratio for "ever received a letter". Then fit it, and correct the analysis.
#
# <details><summary>Answer</summary>
#
# ```python
# sent = np.random.default_rng(3).integers(1, 53, len(rossi))
# arrived = (rossi["arrest"] == 0) | (sent < rossi["week"])
# letter = rossi.assign(start=sent, ever=arrived.astype(int))
# post = split_rows(letter)
# letters = pd.concat(job_ratio(name, post) for name in ["ever", "so_far"])
# print(letters.round(2))
# ```
#
# The letter seems to multiply the hazard by 0.03<!--= letters.iloc[0, 0] -->, although it cannot have any effect. Everyone who missed the letter did so because of an arrest. The time-varying covariate's interval, 0.9 to 2.2<!--= letters.iloc[1, 2:] -->, includes the true ratio of 1.
#
# </details>

# %% [markdown] answer="The two age groups start alike. Later, the young have 3<!--= by_age.iloc[0, 1] / by_age.iloc[1, 1] --> times the hazard of the others." say="The mean of `y` in any set of rows is their hazard. Compare people under 25 with the others, in each half of the year." tags=["exercise"]
# **4. An interaction with no model.** The mean of `y` in any set of rows is their hazard. Compare people under 25 with the others, in each half of the year. Would one hazard ratio describe them?
#
# <details><summary>Answer</summary>
#
# ```python
# ages = np.where(periods["age"] < 25, "17 to 24 years", "25 or older")
# halves = np.where(periods["week"] <= 26, "weeks 1 to 26", "weeks 27 to 52")
# by_age = 1000 * periods.groupby([ages, halves])["y"].mean().unstack()
# print(by_age.round(1))
# ```
#
# The table shows arrests for each 1,000 weeks at risk. The two age groups start with about the same hazard. Later, the young have 3<!--= by_age.iloc[0, 1] / by_age.iloc[1, 1] --> times the hazard of the others. One hazard ratio would hide this.
#
# </details>

# %% [markdown] say=["One person at risk is arrested in week $t$. This is the chance that it is person $i$.", "The intercept $\\alpha_t$ cancels. For aid, Cox's hazard ratio is 0.707<!--= np.exp(cox.params[0]) --> and ours is 0.705<!--= np.exp(cloglog.params['fin']) -->."] slide="Optional: Cox's model needs no curve for time"
# ## The Cox model (optional)
#
# The widely used **Cox model** also assumes proportional hazards, but it needs no curve for $\alpha_t$. Suppose that exactly one of the people at risk has the event at time $t$. The chance that it is person $i$ is their share of the total rate:
#
# $$\frac{e^{\alpha_t + \mathbf{x}_i^\top \beta}}{\sum_{j \text{ at risk}} e^{\alpha_t + \mathbf{x}_j^\top \beta}} = \frac{e^{\mathbf{x}_i^\top \beta}}{\sum_{j \text{ at risk}} e^{\mathbf{x}_j^\top \beta}} .$$
#
# The intercept cancels. Cox's method multiplies these chances over all the events, and maximises the product. Events at the same time, called *ties*, need an approximation. R uses Efron's, and in statsmodels we must ask for it.

# %%
cox = smf.phreg("week ~ fin + age + prio", rossi, status="arrest", ties="efron").fit()
both = {"Cox": cox.params, "cloglog": cloglog.params[["fin", "age", "prio"]]}
pd.DataFrame(both).round(4)

# %% [markdown]
# The coefficients differ by at most 0.002<!--= np.abs(both["Cox"] - both["cloglog"]).max() -->. Use the Cox model when the times are exact, or when the person-period table would be too large. It needs the same checks.

# %% [markdown] say="`survSplit` makes the person-period table, and `tmerge` splits at the job." show="code" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# library(survival)
# rossi <- read.csv("data/rossi.csv")
# summary(survfit(Surv(week, arrest) ~ fin, rossi), times = 52)  # Kaplan-Meier
#
# periods <- survSplit(Surv(week, arrest) ~ ., rossi, cut = 1:51)
# cloglog <- glm(arrest ~ log(week) + fin + age + prio, binomial("cloglog"), periods)
# final <- update(cloglog, . ~ . + log(week):age)
# anova(cloglog, final, test = "Chisq")
#
# coxph(Surv(week, arrest) ~ fin + age + prio, rossi)
#
# rossi <- transform(rossi, id = seq_along(week), end = week - arrest / 2)
# pieces <- tmerge(rossi, rossi, id, y = event(end, arrest),
#                  so_far = tdc((first_job - 1 + pmin(first_job, end)) / 2))
# coxph(Surv(tstart, tstop, y) ~ fin + age + prio + so_far, pieces)
# ```

# %% [markdown] tags=["takeaways"]
# ## Take-aways
#
# - When follow-up differs, "did it happen?" misleads. Count each person for as long as they are at risk.
# - A binary regression on the person-period table models the hazard. The cloglog link gives hazard ratios.
# - Test for interactions with time. Then report the risk by a stated time, with its interval.
# - A row may use only what was known when it began. If a treatment starts late, split the row there, and fit a Poisson regression.
#
# **New terms.** *Censored:* observed only until some time before the event. *Independent censoring:* those who leave have the same hazard as those who stay. *At risk:* still observed, with no event yet. *Hazard:* their chance of the event in one period. *Survival curve:* the chance of no event by each time. *Kaplan-Meier estimate:* that curve, with no model. *Person-period table:* one row for each period at risk. *Complementary log-log:* the link that gives a *hazard ratio*, one rate divided by another. *Proportional hazards:* that ratio is constant. *Time-varying covariate:* one that changes during follow-up. *Immortal time bias:* counting the wait for a treatment as treated time.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Rodríguez, *Generalized Linear Models*, lecture notes at Princeton University, "Discrete time models" in chapter 7. More of the maths.
# - Therneau, Crowson and Atkinson, "Using time dependent covariates and time dependent coefficients in the Cox model", a vignette of the R package survival.
# - The same authors' "Multi-state models and competing risks", in the same package.

# %% [markdown]
# Practise with [homework 26](homework/hw26.ipynb), on survival after cancer surgery, and on an early study of heart transplants.
