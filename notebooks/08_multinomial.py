# %% [markdown] answer="Nothing would make their answers add up to one." say=["Deterding's data: 15 speakers, each saying eleven vowels.", "Why not fit eleven logistic regressions, each against the rest?"] slide="How probable is each of eleven vowels?"
# # 8. The multinomial model: a logit for many classes
#
# *Give each of eleven vowels a probability, by comparing every one with a baseline.*
#
# A speech recogniser must decide which of eleven vowels it has heard. Naming the most probable one is not enough. If the recogniser knows that a sound is probably "heed" but might be "hid", it can let the rest of the sentence decide.
#
# We could fit eleven logistic regressions, each of one vowel against the rest, but nothing would make their answers add up to one. We need one model that divides the probability among the vowels.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - turn a table of coefficients into probabilities for any number of classes;
# - fit the model by Fisher scoring, and find its standard errors;
# - say what a coefficient means, and what changes with the baseline;
# - compare the model with discriminant analysis on new data.
#
# **You need:** Fisher scoring ([lesson 2](02_grouped_data.ipynb)) and the deviance ([lesson 4](04_deviance.ipynb)). [Lesson 7](07_reduced_rank_lda.ipynb) made the two covariates.
#
# **Time:** about 45 minutes in class, or 100 minutes on your own.

# %%
import warnings

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

from course_lib import load, odds_ratios, reduced_rank_lda
from course_lib.figures import COLOURS, GREY, MARKERS, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown]
# ## The data
#
# We return to David Deterding's recordings of eleven vowels. Each row is a short **frame** of sound. We fit to the **training** rows, from 8<!--= train["speaker"].nunique() --> speakers, and keep the other 7<!--= test["speaker"].nunique() --> speakers to **test** the model on new voices.
#
# The response `y` is the vowel, one of $K = 11$<!--= K --> **classes**. The numbers 1 to 11 are only names, and the model makes no use of their order. ([Lesson 15](15_ordinal.ipynb) will treat ordered classes.) Ten inputs, `x1` to `x10`, describe the sound. As in lesson 7, `reduced_rank_lda` reduces them to the two weighted sums, $c_1$ and $c_2$, that best separate the vowels. Both are zero for the average frame. Their unit is the standard deviation (SD) among frames of one vowel.

# %%
WORDS = ["heed", "hid", "head", "had", "hard", "hud"]
WORDS += ["hod", "hoard", "hood", "who'd", "heard"]
INPUTS = [f"x{j}" for j in range(1, 11)]
K = len(WORDS)

vowel = load("vowel")
is_train = vowel["split"] == "train"
lda = reduced_rank_lda(vowel.loc[is_train, INPUTS], vowel.loc[is_train, "y"], rank=2)
vowel[["c1", "c2"]] = lda.transform(vowel)
train, test = vowel[is_train], vowel[~is_train]
train[["speaker", "y", "c1", "c2"]].head(3).round(3)

# %% [markdown]
# Plotting one against the other gives a **map** of the vowels. Each vowel's mean is labelled with a word that has that vowel.

# %% alt="The training frames on the two covariates, with a marker shape for each vowel. The eleven labelled means form a rough ring, with heed at the lower left, hid above it and heard in the middle. Neighbouring clouds overlap." caption="The map of the vowels. Large markers are the means." say="Each point is a frame of sound. $c_1$ and $c_2$ summarise its ten inputs." slide="Neighbouring vowels overlap, so we need probabilities"
fig, ax = plt.subplots(figsize=(6.8, 4.4))
box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
for i, word in enumerate(WORDS):
    own = train.loc[train["y"] == i + 1, ["c1", "c2"]].to_numpy()
    centre, look = own.mean(axis=0), {"color": COLOURS[i], "marker": MARKERS[i]}
    ax.scatter(*own.T, s=22, alpha=0.65, linewidths=0, **look)
    ax.scatter(*centre, s=100, edgecolors="black", zorder=3, **look)
    ax.annotate(word, centre, (8, -3), textcoords="offset points", bbox=box)
ax.set(xlabel="$c_1$ (within-class SDs)", ylabel="$c_2$ (within-class SDs)")
plt.show()


# %% [markdown]
# Neighbouring vowels overlap, so a frame's position can give only probabilities. For now we treat the 528<!--= len(train) --> training frames as independent. They are not, because one speaker's frames are alike, so our standard errors are too small. The last, optional section gives a test that allows for speakers, and [lesson 10](10_bootstrap.ipynb) will give intervals.

# %% [markdown] say=["$p_\\ell$ is the probability of class $\\ell$, and $\\eta_\\ell$ its log-odds against class 1.", "Class 1, \u2018heed\u2019, is the **baseline**, with $\\eta_1 = 0$.", "The other ten have three coefficients $\\beta$ each, or 30<!--= fit.params.size --> in all."] slide="Compare every class with one baseline"
# ## From log-odds to probabilities
#
# With two classes, we modelled the log-odds of one against the other. With eleven, we pick one class as the **baseline** (or reference category), and model the log-odds of each other class against it. Write $p_\ell$ for the probability of class $\ell$, and let class 1, "heed", be the baseline. The **baseline-category logits** are
#
# $$\begin{aligned} \log\frac{p_\ell}{p_1} &= \eta_\ell \\ &= \beta_{\ell 0} + \beta_{\ell 1} c_1 + \beta_{\ell 2} c_2 , \end{aligned}$$
#
# for $\ell = 2, \dots, K$. Each of these ten classes has its own intercept and two slopes, which makes 30<!--= fit.params.size --> parameters. The baseline needs none: its log-odds against itself are $\eta_1 = 0$.

# %% [markdown] answer="1/8, 2/8 and 5/8." say="$K = 3$ classes have $\\eta = 0$, $\\log 2$ and $\\log 5$. What are their probabilities?" slide="The softmax turns log-odds into probabilities"
# To get back to probabilities, note that $p_\ell = p_1 e^{\eta_\ell}$. So the probabilities are proportional to the $e^{\eta_\ell}$, and they must add up to one:
#
# $$p_\ell = \frac{e^{\eta_\ell}}{e^{\eta_1} + \dots + e^{\eta_K}} .$$
#
# This is the **softmax**, and the model is the **multinomial logit model**, or multinomial logistic regression. With $K = 2$ it gives $p_2 = e^{\eta_2}/(1 + e^{\eta_2})$, the logistic curve of lesson 1.
#
# Adding one constant to every $\eta_\ell$ multiplies the top and the bottom by the same number, and changes nothing. So one class must be fixed at zero, or many sets of coefficients would give the same probabilities. In code, we subtract the largest $\eta_\ell$ so that `exp` cannot become too large for the computer.

# %%
def softmax(eta):
    weights = np.exp(eta - eta.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


print(softmax(np.log([1, 2, 5])))


# %% [markdown]
# If the second class is twice as likely as the baseline, and the third five times, the probabilities are 1/8, 2/8 and 5/8.
#
# Our table of coefficients has a row for each term, and a column for each class except the baseline. One matrix product gives all the linear predictors.

# %%
def probabilities(beta, X):
    return softmax(np.column_stack([np.zeros(len(X)), X @ beta]))


X = np.column_stack([np.ones(len(train)), train["c1"], train["c2"]])
Y = np.eye(K)[train["y"] - 1]


# %% [markdown] say=["$y_{i\\ell}$ is 1 if frame $i$ is of class $\\ell$, and 0 otherwise.", "The score, or slope of $\\log L$, is observed minus expected, times the covariates."] slide="The likelihood $L$ uses each frame's own class"
# ## Fitting by hand
#
# `Y` recodes the response as indicators: $y_{i\ell}$ is 1 if frame $i$ is of class $\ell$, and 0 otherwise. The likelihood is the product of the probabilities of the frames' own classes. The indicators select those probabilities:
#
# $$\log L = \sum_i \sum_\ell y_{i\ell} \log p_{i\ell} .$$
#
# Its derivative, the score, has the same form as in lesson 2. For the coefficients of class $\ell$ it is $\sum_i (y_{i\ell} - p_{i\ell})\,\mathbf{x}_i$: observed minus expected, times the covariates.

# %% [markdown] say=["The block for classes $\\ell$ and $\\ell'$ is $\\mathbf{X}^\\top \\mathbf{W} \\mathbf{X}$.", "$\\mathbf{X}$ is the design matrix, and $\\mathbf{W}$ has these weights on its diagonal."] slide="The information has a block for each pair of classes"
# The information measures how fast the score changes. In lesson 2 it was $\mathbf{X}^\top \mathbf{W} \mathbf{X}$, with the variances of the responses as weights. Now a frame has several indicators, and they are correlated, since if one is 1 the rest must be 0. So the information matrix $\mathcal{I}$ is made of blocks, with one $\mathbf{X}^\top \mathbf{W} \mathbf{X}$ for every pair of classes $\ell$ and $\ell'$. Its weights are the *covariances* of the two indicators:
#
# $$w_i = \begin{cases} p_{i\ell}(1 - p_{i\ell}) & \text{if } \ell = \ell', \\ -p_{i\ell}\,p_{i\ell'} & \text{otherwise.} \end{cases}$$

# %%
def information(P, X):
    def block(a, b):
        w = P[:, a] * ((a == b) - P[:, b])
        return X.T @ (w[:, None] * X)

    return np.block([[block(a, b) for b in range(1, K)] for a in range(1, K)])


# %% [markdown]
# Fisher scoring repeatedly adds $\mathcal{I}^{-1}$ times the score to the parameters. So the table of coefficients must become one vector $\theta$, in the same order as the blocks: the three coefficients of class 2, then the three of class 3, and so on. NumPy's `order="F"` reads a table down its columns, which is **class by class**.
#
# We start with every coefficient at zero, and print the deviance. Every frame is its own covariate pattern, so the maximal model has $L_{\max} = 1$, and $D = -2 \log L$.

# %% say="$D$ is the deviance. `smf.mnlogit` gives the same fit." show="rows 1-8; digits 2" slide="Fisher scoring converges in a few steps"
beta = np.zeros((3, K - 1))
for iteration in range(25):
    P = probabilities(beta, X)
    deviance = -2 * np.log(P[Y == 1]).sum()
    print(f"after {iteration} steps: D = {deviance:9.4f}")
    score = X.T @ (Y - P)[:, 1:]
    step = np.linalg.solve(information(P, X), score.ravel(order="F"))
    if np.abs(step).max() < 1e-8:
        break
    beta += step.reshape(beta.shape, order="F")

# %% [markdown]
# Zero coefficients give each vowel a probability of one in eleven. The vowels are equally common, so that is the null model, and the first line is the null deviance, 2532.2<!--= -2 * len(train) * np.log(1 / K) -->. The two covariates bring it down to 1088.8127<!--= deviance -->. As with any ungrouped data, this is not a test of fit. But we can compare nested models, as in lesson 6.
#
# As before, the covariance of the estimates is $\mathbf{V} = \mathcal{I}^{-1}$. The standard errors are the square roots of its diagonal.

# %%
V = np.linalg.inv(information(P, X))
se = np.sqrt(np.diag(V)).reshape(beta.shape, order="F")

fit = smf.mnlogit("y ~ c1 + c2", train).fit(disp=False)
print(f"statsmodels: D = {-2 * fit.llf:.4f}")
print("Same coefficients:", np.allclose(fit.params, beta))
print("Same covariance:  ", np.allclose(fit.cov_params(), V))

# %% [markdown]
# `smf.mnlogit` agrees with us. It takes the lowest class as the baseline, and `disp=False` hides its progress report.
#
# ## Reading the coefficients

# %% say="One step up in $c_2$ multiplies the odds of \u2018hid\u2019 against \u2018heed\u2019 by 2.2<!--= np.exp(beta[2, 0]) -->." show="rows 1-3, 5, 10; columns Intercept, c1, c2, se c1, se c2; digits 2" slide="Each row reads like a logistic regression against \u2018heed\u2019"
pd.DataFrame(
    np.vstack([beta, se]).T,
    index=[f"{i + 1} {word}" for i, word in enumerate(WORDS)][1:],
    columns=["Intercept", "c1", "c2", "se Intercept", "se c1", "se c2"],
).round(4)

# %% [markdown]
# Each row reads like a logistic regression of one vowel *against "heed"*. At the centre of the map, the log-odds of "hid" are 1.6145<!--= beta[0, 0] -->. A step of one unit up the map, with $c_1$ fixed, adds 0.7952<!--= beta[2, 0] --> to them, and so multiplies the odds by 2.2<!--= np.exp(beta[2, 0]) -->. The slope in $c_1$ is −0.0527<!--= beta[1, 0] -->, with a standard error of 0.1906<!--= se[1, 0] -->, so moving sideways does little to tell these two apart. On the map, "hid" lies directly above "heed". For a report, `odds_ratios` adds 95% intervals.

# %%
ratios = odds_ratios(fit)
ratios.head(2).round(2)

# %% [markdown]
# Here is the calculation for the first frame, a "heed".

# %% say="The total is 1.57<!--= first['exp(eta)'].sum() -->. The other six vowels get almost nothing." show="rows 1-4, 11; columns eta, exp(eta), p" slide="For one frame: exponentiate, and divide by the total"
eta = np.append(0, X[0] @ beta)
first = pd.DataFrame({"eta": eta, "exp(eta)": np.exp(eta), "p": softmax(eta)}, WORDS)
first["statsmodels"] = fit.predict()[0]
first.round(4)

# %% [markdown]
# The column `exp(eta)` adds up to 1.5697<!--= first["exp(eta)"].sum() -->, and dividing by that gives `p`. The model says "heed" with probability 0.64<!--= first["p"]["heed"] --> and "hid" with 0.36<!--= first["p"]["hid"] -->, and gives the rest almost nothing. The figure shows this for every point.

# %% alt="Eleven small maps, one for each vowel, shaded by its fitted probability, with that vowel's frames as dots. Outer vowels are dark towards the edge of the map. Hid, hud, hood and heard are paler patches with neighbours on both sides." caption="The fitted probability of each vowel. Dots are that vowel's training frames." slide="Linear log-odds give probabilities that rise and fall"
c1, c2 = np.meshgrid(np.linspace(-5, 5, 120), np.linspace(-6.7, 4.3, 120))
grid = np.column_stack([np.ones(c1.size), c1.ravel(), c2.ravel()])
maps = probabilities(beta, grid).T.reshape(K, *c1.shape)

fig, axes = plt.subplots(3, 4, figsize=(7.4, 5), sharex=True, sharey=True)
for i, ax in enumerate(axes.flat[:K]):
    shading = ax.contourf(c1, c2, maps[i], np.linspace(0, 1, 11), cmap="Blues")
    ax.plot(*X[Y[:, i] == 1, 1:].T, "o", ms=2.5, color="black", mec="white", mew=0.3)
    ax.set_title(f"{i + 1} {WORDS[i]}")
axes.flat[K].axis("off")
fig.colorbar(shading, axes.flat[K].inset_axes([0.2, 0, 0.1, 1]), label="Probability")
fig.supxlabel("$c_1$ (within-class SDs)", size="medium")
fig.supylabel("$c_2$ (within-class SDs)", size="medium")
plt.show()

# %% [markdown] answer=["Its odds against \u2018heed\u2019 keep rising.", "But those of \u2018hud\u2019 and \u2018hard\u2019 rise faster, with slopes of 4.56 and 5.49<!--= beta[2, [4, 3]] -->."] say="\u2018Heard\u2019 has a slope of +2.59<!--= beta[2, 9] --> in $c_2$. Why does its probability fall at the top of the map?" slide="A coefficient describes a ratio, not a probability"
# The log-odds are linear, but a probability can rise and then fall. That of "heard" does so as we move up the map, although its coefficient of $c_2$ is positive. Its odds against "heed" keep rising, but those of "hud" and "hard" rise faster.<!--= (beta[2, [3, 4]] > beta[2, 9]).all() and beta[2, 9] > 0 --> *A coefficient describes a ratio of two probabilities. Its sign does not say which way either one moves.*
#
# A few "heed" frames lie far to the right, where the model gives "heed" almost no chance. They will matter in [lesson 10](10_bootstrap.ipynb).

# %% [markdown] say=["Subtract the new baseline's coefficients from those of every class.", "The standard errors and p-values change too."] slide="A new baseline changes coefficients, not probabilities"
# ## Changing the baseline
#
# The log-odds between any two classes are a difference of linear predictors, because $p_1$ cancels:
#
# $$\log\frac{p_\ell}{p_{\ell'}} = \eta_\ell - \eta_{\ell'} .$$
#
# So to make "heard" the baseline, we subtract its coefficients from those of every class. To check, we recode "heard" as 0, the lowest class, and fit again.

# %%
all_beta = np.column_stack([np.zeros(3), beta])
shifted = all_beta - all_beta[:, [10]]

recoded = train.assign(y=train["y"].replace(11, 0))
from_heard = smf.mnlogit("y ~ c1 + c2", recoded).fit(disp=False)
heard_last = np.roll(from_heard.predict(), -1, axis=1)
print("Coefficients are shifted:", np.allclose(from_heard.params, shifted[:, :10]))
print("Probabilities are the same:", np.allclose(heard_last, P))


# %% [markdown]
# The coefficients have changed, but the probabilities have not. The standard errors and p-values change too, since they now belong to different comparisons. A "significant" coefficient in this model means only that one class differs from your chosen baseline.
#
# Choose other baselines below. Each vowel is drawn at its two slopes, with 95% intervals. What happens to the pattern of points? Which baselines give short bars?

# %% alt="Each vowel plotted at its two slopes, with error bars, when heed is the baseline at the origin. The points form a ring with heard inside it, much like the centroids on the map of the vowels." answer="Only the origin moves. The baseline's neighbours tend to get the short bars." caption="The slopes with heed as the baseline, where the control starts. Bars are 95% intervals." slide="Change the baseline. What happens to the pattern?"
def draw_slopes(baseline):
    others = [word for word in WORDS if word != baseline]
    codes = train["y"].replace(WORDS.index(baseline) + 1, 0)
    refit = smf.mnlogit("y ~ c1 + c2", train.assign(y=codes)).fit(disp=False)
    slopes = np.column_stack([[0, 0], refit.params.iloc[1:]]).T
    bars = np.column_stack([[0, 0], 1.96 * refit.bse.iloc[1:]]).T

    fig, ax = plt.subplots(figsize=(6.8, 4))
    ax.axhline(0, color=GREY, lw=0.6, ls=":")
    ax.axvline(0, color=GREY, lw=0.6, ls=":")
    for word, point, (across, up) in zip(
        [baseline, *others], slopes, bars, strict=True
    ):
        i = WORDS.index(word)
        ax.errorbar(*point, up, across, marker=MARKERS[i], color=COLOURS[i], lw=0.8)
        ax.annotate(word, point, (4, 4), textcoords="offset points")
    ax.set(xlabel="Slope in $c_1$ (log-odds per SD)")
    ax.set(ylabel="Slope in $c_2$ (log-odds per SD)")
    ax.set_title(f"Baseline {baseline}: deviance {-2 * refit.llf:.4f}")


explore(draw_slopes, baseline=widgets.Dropdown(options=WORDS))

# %% [markdown]
# Only the origin moves. The bars tend to be short for the baseline's neighbours, because a boundary is best located where there are frames of both classes near it. The pattern also looks like the ring of means on the map. Under lesson 7's normal model, a vowel's true slopes are its mean minus the baseline's mean.

# %% [markdown] say=["**Linear (LDA):** one covariance for all classes, so linear log-odds.", "**Quadratic (QDA):** a covariance for each class, so curved boundaries.", "With all ten inputs, is either better than our model on new voices?"] slide="Discriminant analysis assumes normal inputs"
# ## Three classifiers, all ten inputs
#
# There is another way to get probabilities. Fit a normal distribution to each class's inputs, and compare their densities at a new frame. If the classes share one covariance matrix, this is lesson 7's **linear discriminant analysis** (LDA). Its log-odds are linear, like ours, but the multinomial model assumes nothing about the distribution of the inputs. **Quadratic discriminant analysis** (QDA) gives each class its own covariance, which lets the boundaries curve.
#
# Each method gets the ten original inputs, and chooses its most probable class. For QDA, with equal priors, that has the highest density.

# %% say=["These are error rates. Seven test speakers are too few to show which is best.", "None beats the 0.49<!--= (lda.predict(test) != test['y']).mean() --> of LDA on $c_1$ and $c_2$ alone."] show="digits 2" slide="QDA overfits the eight training voices"
full = smf.mnlogit("y ~ " + " + ".join(INPUTS), train).fit(disp=False)
normals = [
    stats.multivariate_normal(own[INPUTS].mean(), own[INPUTS].cov())
    for _, own in train.groupby("y")
]
chosen = {
    "multinomial": full.predict(vowel).to_numpy().argmax(axis=1) + 1,
    "LDA": reduced_rank_lda(train[INPUTS], train["y"], rank=10).predict(vowel),
    "QDA": np.argmax([dist.logpdf(vowel[INPUTS]) for dist in normals], axis=0) + 1,
}
wrong = pd.DataFrame(chosen).ne(vowel["y"], axis=0)
error_rates = wrong.groupby(vowel["split"]).mean().T[["train", "test"]]
error_rates.round(3)

# %% [markdown]
# QDA misses only 1.1%<!--= error_rates["train"]["QDA"] --> of the training frames, and 52.8%<!--= error_rates["test"]["QDA"] --> of the test frames. With a whole covariance matrix for each vowel, it overfits the eight training voices. The multinomial model does best on new speakers, at 51.3%<!--= error_rates["test"]["multinomial"] --> against LDA's 55.6%<!--= error_rates["test"]["LDA"] -->, but with seven speakers so small a difference may be chance. None of the three beats the 49.1%<!--= (lda.predict(test) != test["y"]).mean() --> that LDA gets from $c_1$ and $c_2$ alone, so we keep those two.

# %% [markdown] say=["The columns of `params` count from 0, and skip the baseline.", "It refuses a text response. Code the baseline lowest.", "It warns about weights, and then ignores them.", "It gives no intervals for its predictions."] tags=["trap"]
# ### Trap: `mnlogit` is not `glm`
#
# It differs from our binary models in four ways.
#
# 1. **The columns of `params` count from 0**, and skip the baseline. Here `fit.params[2]` belongs to class 4. The columns of `predict` also count from 0, but include the baseline, so there column 2 is class 3.
# 2. **It refuses a text response.** Code the classes as integers, with the baseline lowest. `pd.Categorical(words, categories=WORDS).codes` does it in the order that you choose.
# 3. **It has no weights.** Given `freq_weights`, it warns and then ignores them. Expand a table of counts to one row for each individual, with `table.loc[table.index.repeat(counts)]`.
# 4. **It gives no intervals for its predictions.** Lessons [9](09_delta_method.ipynb) and [10](10_bootstrap.ipynb) will build them.

# %%
print("Columns of params:", fit.params.columns.tolist())

try:
    smf.mnlogit("word ~ c1 + c2", train.assign(word=np.take(WORDS, train["y"] - 1)))
except ValueError as error:
    print(f"Text response: {str(error)[:54]} ...")

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    doubled = smf.mnlogit("y ~ c1 + c2", train, freq_weights=np.full(len(train), 2))
print("Weights:", caught[0].message)
print(f"Deviance with every weight 2: {-2 * doubled.fit(disp=False).llf:.4f}")

# %% [markdown]
# Counting every frame twice should have doubled the deviance, but it has not changed.
#
# ## Try it

# %% [markdown] answer=["Subtract: 1.34<!--= beta[1, 4] - beta[1, 2] -->. But the standard error needs their covariance.", "It is 0.28<!--= np.sqrt(a @ V @ a) -->, where independence would give 0.54<!--= np.hypot(se[1, 4], se[1, 2]) -->."] say=["In $c_1$, \u2018hud\u2019 has slope 1.94<!--= beta[1, 4] --> (SE 0.39<!--= se[1, 4] -->) and \u2018had\u2019 0.60<!--= beta[1, 2] --> (SE 0.38<!--= se[1, 2] -->).", "What is the slope of \u2018hud\u2019 against \u2018had\u2019? And its standard error?"] tags=["exercise"]
# **1. Two vowels, neither the baseline.** From the table of coefficients alone, say what a unit step in $c_1$ does to the odds of "hud" against "had". Can the table give you a standard error for that slope?
#
# <details><summary>Answer</summary>
#
# Subtract the slope of "had" from that of "hud". The difference is 1.34<!--= beta[1, 4] - beta[1, 2] -->, so the odds are multiplied by 3.8<!--= np.exp(beta[1, 4] - beta[1, 2]) -->. The table cannot give the standard error, because both slopes are measured from the same baseline and are correlated. We need their covariance from $\mathbf{V}$. The difference is a *contrast* $\mathbf{a}^\top \hat\theta$, with weights of 1, −1 and otherwise 0. Its variance is $\mathbf{a}^\top \mathbf{V} \mathbf{a}$.
#
# ```python
# contrast = np.zeros((3, K - 1))
# contrast[1, [4, 2]] = 1, -1  # columns 4 and 2 are classes 6 and 4
# a = contrast.ravel(order="F")
# print(f"Slope {a @ beta.ravel(order='F'):.2f}, SE {np.sqrt(a @ V @ a):.2f}")
# ```
#
# The standard error is 0.28<!--= np.sqrt(a @ V @ a) -->. Treating the slopes as independent would give 0.54<!--= np.hypot(se[1, 4], se[1, 2]) -->.
#
# </details>

# %% [markdown] answer=["It has ten slopes, so the drop of 620<!--= drop --> is on 10<!--= fit.params.size - without.params.size --> df.", "The baseline does not matter: deviances depend only on the probabilities.", "Chi-squared needs independent rows. Here we need a test that counts speakers."] say="Find the drop in deviance, and its degrees of freedom (df). Does the baseline matter? May we use chi-squared?" tags=["exercise"]
# **2. Do we need $c_2$?** Find the drop in deviance, as in [lesson 6](06_submodels.ipynb). How many degrees of freedom does it have, and does it depend on the baseline? May we compare it with chi-squared?
#
# <details><summary>Answer</summary>
#
# ```python
# without = smf.mnlogit("y ~ c1", train).fit(disp=False)
# drop = 2 * (fit.llf - without.llf)
# print(f"Drop {drop:.1f} on {fit.params.size - without.params.size} df")
# ```
#
# We remove ten slopes, and the deviance rises by 620<!--= drop --> on 10<!--= fit.params.size - without.params.size --> degrees of freedom, where chance would give about 10 for independent rows. Deviances depend only on the probabilities, so the baseline makes no difference. But do not use chi-squared here. When rows share a speaker, that test can find a useless covariate "significant" in half of all studies. Use the sign-flip test of the last section instead.
#
# </details>

# %% [markdown] answer=["Compare the probability of the chosen class with the share that is right.", "With two, the model claims 54%<!--= claimed[0] --> and is right 50%<!--= right[0] --> of the time.", "With ten, it claims 76%<!--= claimed[1] --> and is right 49%<!--= right[1] -->. It is far too sure."] say="On new voices, two inputs and ten choose about equally well. How would you judge their *probabilities*?" tags=["exercise"]
# **3. Is the model too confident?** An error rate ignores the probabilities. Find a way to judge them on the test speakers, and compare `fit` with `full`. Which would you put in a recogniser?
#
# <details><summary>Answer</summary>
#
# Compare the probability that a model gives to its chosen class with how often that class is right. This checks its *calibration*.
#
# ```python
# claimed, right = [], []
# for model in [fit, full]:
#     p = model.predict(test).to_numpy()
#     claimed.append(p.max(axis=1).mean())
#     right.append((p.argmax(axis=1) + 1 == test["y"]).mean())
# print("Claimed:", np.round(claimed, 2), "  Right:", np.round(right, 2))
# ```
#
# On average the small model claims 54%<!--= claimed[0] --> and is right 50%<!--= right[0] --> of the time. The large one claims 76%<!--= claimed[1] --> and is right 49%<!--= right[1] --> of the time. They choose about equally well, but the large model is far too confident. A recogniser that trusted it would ignore the rest of the sentence. [Lesson 14](14_prediction.ipynb) will say more.
#
# </details>

# %% [markdown] say="`lda` makes $c_1$ and $c_2$, and `multinom` fits the model." show="code" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# train <- subset(read.csv("data/vowel.csv"), split == "train")
# z <- predict(MASS::lda(train[paste0("x", 1:10)], train$y))$x[, 1:2]
# train[c("c1", "c2")] <- z %*% diag(-sign(colMeans(z[train$y == 1, ])))
# fit <- nnet::multinom(y ~ c1 + c2, train, maxit = 1000, reltol = 1e-14)
# summary(fit)  # one row for each class: the transpose of params
# fitted(fit)[1, ]
# ```

# %% [markdown]
# ## Are the log-odds linear? (optional)
#
# We add the product and squares of $c_1$ and $c_2$, and compare deviances. The default fitting method fails here, so we use BFGS.

# %%
curved = smf.mnlogit("y ~ c1 * c2 + I(c1**2) + I(c2**2)", train).fit(
    method="bfgs", maxiter=5000, gtol=1e-8, disp=False
)


def deviance_on(rows, model):
    p = model.predict(rows).to_numpy()
    return -2 * np.log(p[np.arange(len(rows)), rows["y"] - 1]).sum()


on_train = [deviance_on(train, model) for model in (fit, curved)]
on_test = [deviance_on(test, model) for model in (fit, curved)]
pd.DataFrame({"train": on_train, "test": on_test}, ["linear", "curved"]).round()

# %% [markdown]
# The 30<!--= curved.params.size - fit.params.size --> extra parameters lower the training deviance by 287<!--= on_train[0] - on_train[1] -->, so for these eight voices the log-odds are not linear. But on new voices the curved model is worse, by 115<!--= on_test[1] - on_test[0] -->. We keep the linear model for its better probabilities. Its slopes are only a summary.

# %% [markdown] say=["Fit the model without $c_2$, and add up each speaker's part of the score for $c_2$.", "If $c_2$ is useless, each part could as well have had the opposite sign.", "Give the speakers random signs. How often is the total as large as ours?"] slide="Optional: a test that counts speakers, not frames"
# ## When rows share a speaker (optional)
#
# The drop in deviance counts every frame as new evidence. But the study sampled speakers, so a test should ask whether the *speakers* agree.
#
# Fit the model without $c_2$, and find the score for $c_2$: observed minus expected, times the covariate. Use only the part of $c_2$ that $c_1$ does not predict. Add this up for each speaker, which gives one number for each vowel. If $c_2$ matters, the speakers' scores point in the same direction, and their total is large. If it is useless, each speaker's scores could as well have had the opposite sign.
#
# So we give each speaker a random sign, many times. The p-value is the share of these totals that are at least as large as the real one. This is a **sign-flip test**.

# %% say="The first row of `signs` gives the real total." show="code; output" slide="The eight speakers agree that $c_2$ matters"
smaller = smf.mnlogit("y ~ c1", train).fit(disp=False)
extra = smf.ols("c2 ~ c1", train).fit().resid
by_frame = pd.DataFrame(Y - smaller.predict(), train.index).mul(extra, axis=0)
scores = by_frame.groupby(train["speaker"]).sum().to_numpy()

signs = np.random.default_rng(8).choice([-1, 1], (20000, len(scores)))
signs[0] = 1
lengths = np.linalg.norm(signs @ scores, axis=1)
p_c2 = np.mean(lengths >= lengths[0])
print(f"p = {p_c2:.3f}")

# %% [markdown]
# We get $p = 0.008$<!--= p_c2 -->. Eight speakers cannot give a smaller value, because 2 of the $2^8 = 256$ choices of signs are all plus or all minus. The result is no surprise, since we built $c_2$ to separate these vowels. With your own data, use this test whenever rows share a person, a family or a school. With fewer than six of those it can never reach 5%, so describe each one separately.

# %% [markdown] say=["Each class except the baseline has a linear predictor.", "The softmax gives the probabilities, and Fisher scoring fits the model.", "Coefficients change with the baseline. Probabilities do not.", "To see how a probability moves, plot the probability.", "The usual errors and tests need independent rows."] tags=["takeaways"]
# ## Take-aways
#
# - The multinomial model has a linear predictor for every class except the baseline, and the softmax turns them into probabilities.
# - Fisher scoring fits it, and the inverse information is the covariance, with the parameters ordered class by class.
# - Coefficients compare a class with the baseline, and change with it. Probabilities and deviances do not.
# - To see what a covariate does to a probability, plot the probability.
# - The usual standard errors and tests need independent rows. If rows share a speaker, use the sign-flip test.
#
# **New terms.** *Baseline:* the class whose linear predictor is fixed at zero. *Baseline-category logit:* the log-odds of a class against the baseline. *Softmax:* exponentiate, then divide by the total. *LDA* and *QDA:* classifying by normal distributions, with one covariance for all classes or one for each. From the optional section, *sign-flip test:* a test that gives each speaker's score a random sign.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Agresti, *Categorical Data Analysis*, second edition, section 7.1<!-- given -->, fits baseline-category logits to tables of counts, including the alligators of homework 8.
# - Hastie, Tibshirani and Friedman, *The Elements of Statistical Learning*, second edition, chapter 4, is the source of our three classifiers. Section 4.4.5<!-- given --> compares logistic regression with LDA.

# %% [markdown]
# Lessons [9](09_delta_method.ipynb), [10](10_bootstrap.ipynb) and [15](15_ordinal.ipynb) build on this one. Practise with [homework 8](homework/hw08.ipynb).
