# %% [markdown] say=["In Madsen's survey of Copenhagen, people rated their housing.", "Satisfaction is low, medium or high: an **ordinal response**.", "Scores of 1, 2 and 3 would assume equal steps.", "The multinomial model would ignore the order."] slide="Are people happier in homes that they can influence?"
# # 15. Ordinal responses: using the order
#
# *Model low, medium and high with one set of slopes, and check whether one set is enough.*
#
# An **ordinal response** has classes with an order: mild, moderate or severe; disagree, neutral or agree. We could score them 1, 2 and 3 and use linear regression, but the steps may not be equal. We could merge them into two classes, but that loses information. Or we could use the multinomial model, but that ignores the order.
#
# This lesson builds a model that uses the order and nothing more. Our question is practical: are people happier with their homes when they can influence how those homes are managed?

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - write down the proportional-odds model, and explain it by a latent variable;
# - fit it by hand and with statsmodels, and report odds ratios and probabilities;
# - check its assumption by fitting separate slopes.
#
# **You need:** empirical logits ([lesson 5](05_budworm.ipynb)), nested models and the AIC ([lesson 6](06_submodels.ipynb)), and the multinomial model ([lesson 8](08_multinomial.ipynb)).
#
# **Time:** about 45 minutes in class, or 80 minutes on your own.

# %%
import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from scipy.special import expit, logit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from course_lib import delta_band, load, odds_ratios
from course_lib.figures import BLUE, GREY, ORANGE, SKY, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown]
# ## The survey
#
# Householders in Copenhagen rated their satisfaction with their housing, `Sat`, as low, medium or high (Madsen, 1976). We also know how much influence they felt they had on its management (`Infl`), the kind of housing (`Type`), and how much contact they had with other residents (`Cont`).
#
# By default, pandas would sort the labels alphabetically, as High, Low, Medium, so we state every order ourselves. The first level of each covariate will be its baseline. The file is a table of counts, and statsmodels' ordinal model takes no weights, so we also expand it to one row for each person.

# %% say="Shares of 1,681<!--= len(people) --> people, by influence (Infl) and satisfaction (Sat)." show="digits 2" slide="With more influence, satisfaction is higher"
LEVELS = ["Low", "Medium", "High"]
TYPES = ["Tower", "Apartment", "Atrium", "Terrace"]
ORDERS = {"Sat": LEVELS, "Infl": LEVELS, "Type": TYPES, "Cont": ["Low", "High"]}

housing = load("housing")
for column, order in ORDERS.items():
    housing[column] = pd.Categorical(housing[column], order, ordered=True)
people = housing.loc[housing.index.repeat(housing["Freq"])].reset_index(drop=True)
shares = pd.crosstab(people["Infl"], people["Sat"], normalize="index")
shares.round(3)

# %% [markdown]
# Among these 1,681<!--= len(people) --> people, the share who are highly satisfied rises from 28% to 58%<!--= shares["High"].iloc[[0, 2]] --> as influence rises, and the share with low satisfaction falls. The middle class changes little, because it gains people from "low" and loses others to "high". The whole distribution seems to shift along the scale. Can one number say how far?

# %% [markdown] say=["Low, against medium or high", "Low or medium, against high", "The log-odds that the response $Y$ is in class $\\ell$ or below are a **cumulative logit**."] slide="Each cut of the scale makes a binary response"
# ## Cut the scale in every place
#
# There are two ways to make this response binary without breaking its order: low against the rest, and low or medium against high. Number the classes $\ell = 1, \dots, K$. Each cut has a **cumulative probability** $P(Y \le \ell)$, and its log-odds are a **cumulative logit**. The last class needs no cut, since $P(Y \le K) = 1$.

# %% alt="On the left, stacked bars of satisfaction for each level of influence: the low share shrinks and the high share grows as influence rises. On the right, the two cumulative logits both fall with influence, along nearly parallel lines." caption="The boundaries within the bars are the cumulative probabilities. On the log-odds scale they move together." say="One cumulative logit falls by 1.18, and the other by 1.27<!--= cumulative.iloc[0] - cumulative.iloc[2] -->." slide="Wherever we cut, influence has about the same effect"
SHADES = ["#E3EEF7", SKY, BLUE]
cumulative = logit(shares.cumsum(axis=1).iloc[:, :2])

fig, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3.5), width_ratios=[1.1, 1])
shares.plot.bar(stacked=True, color=SHADES, edgecolor="black", lw=0.5, rot=0, ax=left)
left.legend(
    title="Satisfaction", loc="center left", bbox_to_anchor=(1, 0.5), reverse=True
)
left.set(xlabel="Influence", ylabel="Share of householders")
right.plot(LEVELS, cumulative["Medium"], "s--", color=ORANGE, label="low or medium")
right.plot(LEVELS, cumulative["Low"], "o-", color=BLUE, label="low")
right.set(xlabel="Influence", ylabel="Cumulative logit")
right.legend(loc="lower left")
plt.show()


# %% [markdown] say=["$\\tau_\\ell$ is the cut's threshold. The linear predictor $\\eta$ has no intercept.", "For a slope $\\beta_j$, $e^{\\beta_j}$ multiplies the odds of being above *any* cut: **proportional odds**."] slide="So give each cut a threshold, and share the slopes"
# From low influence to high, one cumulative logit falls by 1.18 and the other by 1.27<!--= cumulative.iloc[0] - cumulative.iloc[2] -->. Wherever we cut, influence has about the same effect. So we give each cut its own intercept $\tau_\ell$, called a **threshold** or *cut-point*. (This is not lesson 14's threshold for a decision.) The cuts share their slopes:
#
# $$\log\frac{P(Y \le \ell)}{P(Y > \ell)} = \tau_\ell - \eta .$$
#
# Here $\eta = \beta_1 x_1 + \dots + \beta_k x_k$ has no intercept, because the thresholds do that job. The minus sign is a convention, chosen so that a positive coefficient pushes people towards the *higher* classes. Some programs use a plus, so check before you interpret.
#
# One more unit of $x_j$ multiplies the odds of being above a cut by $e^{\beta_j}$, whichever cut it is. So this is called the **proportional-odds model**, or *ordinal logistic regression*.

# %% [markdown] say=["Each person has an unseen score, or **latent variable**, $\\eta + \\varepsilon$. The error $\\varepsilon$ is logistic.", "Slopes belong to the score, and thresholds to the questionnaire."] slide="A latent variable explains the shared slopes"
# ## A latent variable
#
# Why might the slopes be shared? Imagine that each person has a continuous satisfaction score, which we cannot see. It is called a **latent variable**. It follows a linear regression, $\eta + \varepsilon$. People answer "low" if their score is below $\tau_1$, "medium" if it is between $\tau_1$ and $\tau_2$, and "high" otherwise. Then
#
# $$P(Y \le \ell) = P(\varepsilon \le \tau_\ell - \eta) .$$
#
# Suppose that the error $\varepsilon$ has the *logistic distribution*. This is bell-shaped, and its distribution function is our logistic curve. Then we get exactly the model above. The slopes belong to the score and the thresholds to the questionnaire, so the slopes do not depend on the cut. This assumes that covariates shift the score without changing its spread, and that everyone uses the same thresholds.

# %% [markdown]
# To get the probability of one class, subtract neighbouring cumulative probabilities, with 0 before the first and 1 after the last.

# %% say="Here the cumulative probabilities are two tenths and seven tenths." show="code; rows 1-3; output" slide="A class's probability is a difference of cumulative ones"
def class_probabilities(thresholds, eta):
    below = expit(thresholds - np.reshape(eta, (-1, 1)))
    return np.diff(below, axis=1, prepend=0, append=1)


print(class_probabilities(logit([0.2, 0.7]), eta=0))


# %% [markdown]
# As a check, cumulative probabilities of two tenths and seven tenths give classes of two, five and three tenths. The thresholds must increase, or a class would get a negative probability.
#
# Change the linear predictor, and the density moves past the fixed thresholds. When is "medium" most likely? How far apart must the thresholds be for it to become the most likely answer?

# %% alt="On the left, a bell-shaped density of the latent variable is cut by two thresholds into three shaded areas. On the right, the probability of low falls with the linear predictor, that of high rises, and that of medium has a low peak between them." caption="The three areas on the left are the three heights at the dotted line on the right." say="When is \"medium\" most likely? Is it ever the most likely answer?" show="stops eta -3, -2, -1, 0, 1, 2, 3; stops gap 0.4, 1.2, 1.4, 3" slide="The density moves past fixed thresholds"
def draw_latent(eta, gap):
    cuts, grid = np.array([-gap, gap]) / 2, np.linspace(-7, 7, 281)
    edges, now = [-7, *cuts, 7], class_probabilities(cuts, eta)[0]
    curves = class_probabilities(cuts, grid)
    fig, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3.4))
    for i, dashes in enumerate(["--", "-.", "-"]):
        score = np.linspace(edges[i], edges[i + 1], 100)
        density, label = stats.logistic.pdf(score, eta), f"{LEVELS[i]} {now[i]:.0%}"
        left.fill_between(score, density, fc=SHADES[i], ec="black", lw=0.5, label=label)
        right.plot(
            grid, curves[:, i], dashes, color=[GREY, ORANGE, BLUE][i], label=LEVELS[i]
        )
    right.plot([eta] * 3, now, "ko")
    right.vlines(eta, 0, 1, color=GREY, ls=":")
    left.set(xlabel="Latent variable", ylabel="Density", ylim=(0, 0.27))
    right.set(xlabel="Linear predictor η", ylabel="Probability", xlim=(-4, 4))
    for ax in (left, right):
        ax.legend(
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=3,
            columnspacing=0.8,
            handlelength=1.5,
            fontsize="small",
        )


explore(
    draw_latent,
    eta=widgets.FloatSlider(1, min=-3.5, max=3.5, step=0.25),
    gap=widgets.FloatSlider(1.2, min=0.2, max=4, step=0.2),
)

# %% [markdown]
# As $\eta$ grows, "low" always becomes less likely, and "high" more likely. "Medium" rises and then falls, with its peak halfway between the thresholds. Even there it is the most likely class only if the gap exceeds $2\log 2$, about 1.4<!--= -2 * logit(1 / 3) -->.

# %% [markdown]
# ## Fitting by hand
#
# As in lesson 8, the log-likelihood adds up the log of the probability that the model gives to each person's own class. We collect the six slopes and two thresholds in one vector $\theta$, and give $-2\log L$ to a general optimiser. With one row for each person, that is the deviance.
#
# The search starts from the null model, with no slopes and the thresholds at the overall cumulative logits. We minimise the deviance *per person*, so that the optimiser's first steps are small and the thresholds do not cross.

# %% say=["Add up the log of the probability of each person's own class.", "Six slopes drop the deviance by 170<!--= deviance(ordinal(start)) - deviance(ordinal(theta)) -->."] slide="By hand, an optimiser finds the lowest deviance"
TERMS = "Infl + Type + Cont"
design = patsy.dmatrix(TERMS, people, return_type="dataframe").drop(columns="Intercept")
X, y = design.to_numpy(), people["Sat"].cat.codes.to_numpy()
N, k = X.shape


def deviance(P):
    return -2 * np.log(P[np.arange(N), y]).sum()


def ordinal(theta):
    return class_probabilities(theta[k:], X @ theta[:k])


def best_fit(model, start):
    return optimize.minimize(
        lambda t: deviance(model(t)) / N, start, tol=1e-9, jac="3-point"
    ).x


start = np.append(np.zeros(k), logit([np.mean(y <= 0), np.mean(y <= 1)]))
theta = best_fit(ordinal, start)
print(f"null deviance {deviance(ordinal(start)):.3f}")
print(f"deviance      {deviance(ordinal(theta)):.3f}")
print("thresholds   ", theta[k:].round(4))

# %% [markdown]
# The deviance is 3479.149<!--= deviance(ordinal(theta)) -->, a drop of 170<!--= deviance(ordinal(start)) - deviance(ordinal(theta)) --> for six slopes, and the thresholds are −0.4961 and 0.6907<!--= theta[k:] -->. (`patsy.dmatrix` builds a formula's design matrix. `jac="3-point"` asks for more accurate numerical derivatives.)

# %% [markdown] say=["`distr=\"logit\"`, or you get the probit model.", "`method=\"newton\"`, because here the default stops before the peak."] slide="`OrderedModel` needs two instructions"
# ## With statsmodels
#
# `OrderedModel` needs two instructions. By default it takes the latent error to be normal, which gives the *probit* model, so we ask for the logit. And its default optimiser stops before the peak on these data,<!--= model.fit(disp=False, warn_convergence=False, skip_hessian=True).llf < fit.llf - 0.1 --> so we ask for Newton's method.

# %% say="In this first model, high influence multiplies the odds by 3.6<!--= np.exp(fit.params.iloc[1]) -->." show="output 2; columns estimate, odds ratio; digits 2" slide="One odds ratio serves for both cuts"
model = OrderedModel.from_formula(f"Sat ~ {TERMS}", people, distr="logit")
fit = model.fit(method="newton", disp=False)
print(f"deviance {-2 * fit.llf:.3f}")

slopes = pd.DataFrame({"estimate": fit.params, "se": fit.bse}).iloc[:k]
slopes.insert(0, "by hand", theta[:k])
slopes["odds ratio"] = np.exp(slopes["estimate"])
slopes.round(3)

# %% [markdown]
# The fits agree. Compare two people with the same kind of housing and the same contact. One has high influence, and the other low. In this model, the first has 3.6<!--= slopes["odds ratio"].iloc[1] --> times the odds of high satisfaction. She also has 3.6<!--= slopes["odds ratio"].iloc[1] --> times the odds of at least medium satisfaction. One number serves for both cuts. But we must check the model before we report it.

# %% [markdown] say=["`OrderedModel` stores the first threshold as it is.", "It stores each later one as the *log of its distance* from the one before.", "The summary prints the stored values."] tags=["trap"]
# ### Trap: the second threshold is not a threshold
#
# To stop the thresholds from crossing during the search, `OrderedModel` stores the first one as it is, and each later one as the *log of its distance from the one before*. The summary prints those stored values, under labels that look like thresholds.

# %% say="Convert it with `transform_threshold_params`." show="columns stored, threshold; digits 2" slide="The stored value looks like a threshold"
stored = fit.params.iloc[k:]
thresholds = model.transform_threshold_params(fit.params.to_numpy())[1:-1]
by_hand = np.cumsum([stored.iloc[0], np.exp(stored.iloc[1])])
pd.DataFrame({"stored": stored, "by hand": by_hand, "threshold": thresholds}).round(4)

# %% [markdown]
# The stored 0.1713<!--= stored.iloc[1] --> looks reasonable, but the threshold is 0.6907<!--= thresholds[1] -->. Use `transform_threshold_params`, and drop the infinities that it puts at the two ends. The printed standard error belongs to the log distance too.
#
# ## Are the odds proportional?
#
# We can check the assumption of shared slopes, also called *parallel lines*. Fit an ordinary logistic regression at each cut, so that each has its own slopes. If the model is right, both sets estimate the same $\beta$.

# %% alt="For each of six coefficients, the estimates from the two separate cuts with their intervals, and the shared estimate as a black bar close to both. The two intervals overlap widely for every coefficient." caption="Slopes fitted separately at each cut, with 95% intervals, and the shared slopes." say="If the odds are proportional, both estimate the same slopes." slide="To check the shared slopes, fit each cut separately"
fig, ax = plt.subplots(figsize=(7, 4))
rows = np.arange(k)
for cut, (label, marker) in enumerate([("above low", "o"), ("above medium", "s")]):
    above = people.assign(above=(y > cut).astype(int))
    binary = smf.glm(f"above ~ {TERMS}", above, family=sm.families.Binomial()).fit()
    b, se = binary.params.iloc[1:], binary.bse.iloc[1:]
    ax.errorbar(b, rows + 0.3 * cut - 0.15, xerr=1.96 * se, fmt=marker, label=label)
ax.plot(theta[:k], rows, "k|", ms=22, label="shared")
ax.axvline(0, color=GREY, ls=":")
ax.set_yticks(rows, labels=design.columns)
ax.set(xlabel="Log odds ratio for higher satisfaction", ylim=(k - 0.5, -0.5))
ax.legend(loc="upper left", markerscale=0.7)
plt.show()


# %% [markdown]
# The pairs are close, compared with their uncertainty. But both fits use the same people, so comparing the intervals is not a test. For a test we fit one larger model, in which the second cut's slopes may differ from the first's. Proportional odds is the submodel in which all six differences are zero. (The *Brant test* is a Wald test of the same assumption.)

# %% say=["Both cuts use the same people, so we test within one larger model.", "In a huge survey it finds unimportant differences, so look at the picture first."] slide="Separate slopes do not fit clearly better"
def separate_slopes(theta):
    shared, cuts, differences = np.split(theta, [k, k + 2])
    cuts_for_each_person = cuts - np.outer(X @ differences, [0, 1])
    return class_probabilities(cuts_for_each_person, X @ shared)


relaxed = best_fit(separate_slopes, np.append(theta, np.zeros(k)))
drop = deviance(ordinal(theta)) - deviance(separate_slopes(relaxed))
print(f"drop = {drop:.2f} on {k} df, p = {stats.chi2.sf(drop, k):.2f}")

# %% [markdown]
# Six more parameters lower the deviance by only 8.57<!--= drop --> ($p = 0.20$<!--= stats.chi2.sf(drop, k) -->), so we keep the shared slopes. A very large survey can detect differences too small to matter, so look at the picture first.
#
# ## Reporting the result
#
# Our model also assumes that influence has the same effect in every kind of housing. To test that, we give each kind its own slopes for influence.

# %% say="The model with an interaction fits much better, so we report that one." slide="Does influence matter equally in all housing?"
larger = OrderedModel.from_formula(
    "Sat ~ Type + Type:Infl + Cont", people, distr="logit"
)
reported = larger.fit(method="newton", disp=False)
gain = 2 * (reported.llf - fit.llf)
print(f"drop = {gain:.1f} on 6 df, p = {stats.chi2.sf(gain, 6):.3f}")

# %% [markdown]
# The data reject our first model ($p = 0.001$<!--= stats.chi2.sf(gain, 6) -->), even though there were three interactions to try. So we report the larger model. `odds_ratios` gives Wald intervals for an ordinal fit, and leaves out the thresholds.

# %% say="Odds ratios for higher satisfaction: high influence against low." show="rows 5-8; columns estimate, lower, upper" slide="Report an odds ratio for each kind of housing"
ratios = odds_ratios(reported).loc["Type:Infl"]
ratios.round(2)

# %% [markdown]
# Each row compares with low influence in the same kind of housing. High influence goes with higher satisfaction in every kind. Its odds ratio, with a 95% interval, is 4.9 (3.4 to 7.0<!--= ratios.iloc[-3][["estimate", "lower", "upper"]] -->) in apartments, but only 2.4 (1.4 to 4.1<!--= ratios.iloc[-4][["estimate", "lower", "upper"]] -->) in towers. The single ratio was a rough average. Most readers understand probabilities better, so we add some, for people in towers with low contact.

# %% say="In towers with low contact, high satisfaction rises from 42% to 64%<!--= predicted['High'].iloc[[0, 2]] -->." show="digits 2" slide="Probabilities are easier to understand than odds"
tower = pd.DataFrame({"Infl": LEVELS, "Type": "Tower", "Cont": "Low"}, index=LEVELS)
predicted = reported.predict(tower).set_axis(LEVELS, axis=1)
predicted.rename_axis(index="Infl", columns="Sat").round(3)

# %% [markdown]
# `predict` gives no intervals. `delta_band` does, for the class that you name, or for a list of classes.

# %% say="`outcome` names the class. The intervals are made on the logit scale." show="code; output; digits 2" slide="Give each probability its interval"
high = delta_band(reported, tower.rename_axis("Infl"), outcome="High")
high.round(3)

# %% [markdown]
# Their chance of high satisfaction is 42% (35% to 50%<!--= high.loc["Low", ["estimate", "lower", "upper"]] -->) with low influence, and 64% (53% to 73%<!--= high.loc["High", ["estimate", "lower", "upper"]] -->) with high. This is a survey, so influence may not be the cause: satisfied people may simply feel more influential. [Lesson 17](17_confounding.ipynb) will ask what adjusting for covariates can show.
#
# ## Against the multinomial model (optional)
#
# What if the odds are not proportional? Separate slopes have a fault: lines that are not parallel cross somewhere, and beyond that point a probability is negative. The multinomial model has the same number of parameters and avoids this, so it is the usual alternative. We compare it with our first model.

# %% answer="No: the models are not nested. The AIC prefers proportional odds, by 2.9<!--= multinomial.aic - fit.aic -->." say="Can we compare the drop of 9.07<!--= 2 * (multinomial.llf - fit.llf) --> with chi-squared?" show="digits 2" slide="Optional: ignoring the order needs more parameters"
multinomial = smf.mnlogit(f"y ~ {TERMS}", people.assign(y=y)).fit(disp=False)
fits = {"proportional odds": fit, "multinomial": multinomial}
comparison = pd.DataFrame(
    [(each.params.size, -2 * each.llf, each.aic) for each in fits.values()],
    index=list(fits),
    columns=["parameters", "deviance", "AIC"],
)
comparison.round(3)

# %% [markdown]
# The multinomial model uses six more parameters, and lowers the deviance by 9.07<!--= 2 * (multinomial.llf - fit.llf) -->. We cannot compare that with chi-squared, because these models are *not* nested. One is linear in cumulative logits, and the other in baseline-category logits. So we use the AIC, which prefers proportional odds by 2.9<!--= multinomial.aic - fit.aic -->.
#
# The fitted probabilities differ by only 0.02<!--= abs(fit.predict() - multinomial.predict()).mean() --> on average. The real gain from the order is a simpler description. Each term has one odds ratio, where the multinomial model needs two, or four with five classes.
#
# ## Try it

# %% [markdown] answer=["It becomes a logistic regression, with the same true slopes.", "Expect larger standard errors: 0.139<!--= binary.bse.iloc[2] --> in place of 0.127<!--= fit.bse.iloc[1] --> for high influence.", "Reversing the classes changes the signs, and changes no probability."] tags=["exercise"]
# **1. A shorter questionnaire.** Suppose that the survey had offered only "high" and "not high". What would happen to the model, to the true slopes, and to their standard errors? What if we had only listed the three classes in reverse?
#
# <details><summary>Answer</summary>
#
# One threshold would remain, and the model would be an ordinary logistic regression with intercept $-\tau_2$. The true slopes would be the same, since they belong to the latent variable. But we would know less about each person, so we should expect larger standard errors: 0.139<!--= binary.bse.iloc[2] --> in place of 0.127<!--= fit.bse.iloc[1] --> for high influence. Reversing the classes changes the sign of every slope and threshold, and swaps the two thresholds, but changes no fitted probability. Any other order gives a different model.
#
# </details>

# %% [markdown] answer=["They are 0.418, 0.284 and 0.298<!--= right -->.", "The stored value gives 0.418, 0.165 and 0.417<!--= wrong -->, with no warning."] say="A householder has $\\eta = -0.164$<!--= eta -->, and the thresholds are \u22120.496 and 0.691<!--= thresholds -->. Find her three probabilities. What if you used the stored 0.171<!--= stored.iloc[1] -->?" tags=["exercise"]
# **2. One householder.** From the first model's slopes and thresholds, find the three probabilities for someone in a terrace, with medium influence and high contact. Check with `fit.predict`. What would you get from the stored value in place of the second threshold?
#
# <details><summary>Answer</summary>
#
# ```python
# eta = fit.params[["Infl[T.Medium]", "Type[T.Terrace]", "Cont[T.High]"]].sum()
# right = class_probabilities(thresholds, eta)
# wrong = class_probabilities(stored.to_numpy(), eta)
# person = pd.DataFrame({"Infl": ["Medium"], "Type": "Terrace", "Cont": "High"})
# print(f"linear predictor {eta:.3f}")
# print("by hand:     ", right.round(3))
# print("fit.predict: ", fit.predict(person).to_numpy().round(3))
# print("stored value:", wrong.round(3))
# ```
#
# The linear predictor is −0.164<!--= eta -->, and the probabilities are 0.418, 0.284 and 0.298<!--= right -->, as `fit.predict(person)` confirms.<!--= np.allclose(right, fit.predict(person)) --> The stored value gives 0.418, 0.165 and 0.417<!--= wrong -->. These also add up to one, so nothing would warn you.
#
# </details>

# %% [markdown] answer=["It passes: the deviance is 47.7<!--= grouped --> on 40 df, $p = 0.19$<!--= stats.chi2.sf(grouped, 40) -->.", "Yet we found a clear interaction.", "A specific test can find what a general one misses."] say="There are only 24<!--= totals.ngroups --> covariate patterns. Does the first model pass the test by the grouped deviance?" tags=["exercise"]
# **3. A general test of fit.** There are only 24 covariate patterns, so the deviance of the *grouped* data can test the fit, as in lesson 4. The maximal model gives each pattern its observed shares. Would this test have rejected our first model?
#
# <details><summary>Answer</summary>
#
# ```python
# totals = housing.groupby(["Infl", "Type", "Cont"], observed=True)["Freq"]
# share = housing["Freq"] / totals.transform("sum")
# grouped = 2 * (housing["Freq"] @ np.log(share) - fit.llf)
# print(f"grouped deviance {grouped:.1f}, p = {stats.chi2.sf(grouped, 40):.2f}")
# ```
#
# No. The maximal model has two free probabilities in each pattern, so 48<!--= 2 * totals.ngroups --> parameters against our 8<!--= fit.params.size -->. The grouped deviance is 47.7<!--= grouped --> on 40 degrees of freedom ($p = 0.19$<!--= stats.chi2.sf(grouped, 40) -->). As in lesson 6, a specific test can find what a general one misses. The reported model's grouped deviance is only 25.2<!--= grouped - gain --> on 34.
#
# </details>

# %% [markdown] say="`polr` fits proportional odds, and takes the counts as weights." show="code" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# housing <- read.csv("data/housing.csv")
# housing[1:4] <- lapply(housing[1:4], \(x) factor(x, levels = unique(x)))
# fit <- MASS::polr(Sat ~ Infl + Type + Cont, housing, weights = Freq, Hess = TRUE)
# summary(fit)  # its "Intercepts" are the thresholds themselves
# update(fit, . ~ Type + Type:Infl + Cont)  # the reported model
# AIC(fit, nnet::multinom(Sat ~ Infl + Type + Cont, housing, weights = Freq))
# ```

# %% [markdown] say=["The model is a logistic regression at every cut, with shared slopes.", "Class probabilities are differences of cumulative ones.", "Fit each cut separately. If the slopes differ much, use the multinomial model.", "Check for interactions before you report."] tags=["takeaways"]
# ## Take-aways
#
# - The proportional-odds model is a logistic regression at every cut of an ordered scale, with a threshold for each cut and one set of slopes.
# - $e^{\beta_j}$ multiplies the odds of being above any cut. Class probabilities are differences of cumulative ones.
# - Check the shared slopes by fitting the cuts separately. If they differ enough to matter, use the multinomial model. Check for interactions too.
#
# **New terms.** *Ordinal response:* classes with an order but no distances. *Cumulative logit:* the log-odds of being at or below a class. *Threshold:* the intercept of one cumulative logit. *Proportional odds:* the same odds ratio at every cut. *Latent variable:* an unseen score that the thresholds cut into classes.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - McCullagh (1980), "Regression models for ordinal data", *Journal of the Royal Statistical Society B* 42, 109–142. Places the proportional-odds model in a wider family, with other links.
# - Peterson and Harrell (1990), "Partial proportional odds models for ordinal response variables", *Applied Statistics* 39, 205–217. A compromise, in which only some covariates get a slope for each cut.
# - The help page `?housing` in the R package MASS. Its examples analyse this survey by Poisson, multinomial and ordinal models.

# %% [markdown]
# Practise with [homework 15](homework/hw15.ipynb), which also has a project on data of your own.
