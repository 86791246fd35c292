# %% [markdown] say=["We use Deterding's recordings of eight speakers saying eleven vowels: 528<!--= N --> frames of sound.", "With a thousand new studies, we could just look at their curves.", "Can one sample imitate them?"] slide="If we recorded the vowels again, what would change?"
# # 10. The bootstrap: what would other samples have shown?
#
# *Resample the data, refit the model, and watch the curve move.*
#
# A standard error answers a question about studies that never happened: if we recorded the vowels again, how different would the curve be? The delta method answers from theory, and takes its variance from the model. With a thousand new studies, we would need no theory. We would just look at the thousand curves.
#
# The bootstrap imitates those studies with the one sample that we have. Its band will be wider than the delta method's, and the reason will teach us something new about the data.

# %% [markdown] tags=["objectives"]
# **By the end you can**
#
# - write a bootstrap as a plain loop, and turn its curves into a band;
# - say why it may disagree with the delta method;
# - resample whole clusters, and get their interval from the jackknife;
# - recognise a resample that has no estimate, and report it.
#
# **You need:** the multinomial model ([lesson 8](08_multinomial.ipynb)), and the slice and its band ([lesson 9](09_delta_method.ipynb)).
#
# **Time:** about 50 minutes in class, or 85 minutes on your own.

# %%
import warnings

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import special, stats

from course_lib import bootstrap_band, delta_band, load, reduced_rank_lda
from course_lib.figures import BLUE, GREY, MARKERS, ORANGE, use_style
from course_lib.widgets import explore

use_style()

# %% [markdown]
# We continue lesson 9's example, with straight log-odds. The curve is the probability of class 1, "heed", along a slice near the bottom of the map of vowels. Our tables use three spots on the slice.

# %%
train = load("vowel").query("split == 'train'").copy()
inputs = train.filter(regex="^x")
train[["c1", "c2"]] = reduced_rank_lda(inputs, train["y"], rank=2).transform(inputs)


def fit_to(data):
    return smf.mnlogit("y ~ c1 + c2", data).fit(disp=False)


fit, N = fit_to(train), len(train)
c1 = np.linspace(train["c1"].min(), train["c1"].max(), 200)
low = train["c2"].quantile(0.05)
line = pd.DataFrame({"c1": c1, "c2": low})
spots = pd.DataFrame({"c1": [-4, -2, 0], "c2": low}).set_index("c1", drop=False)

# %% [markdown] say=["Draw 528<!--= N --> frames from our 528, putting each back before the next.", "The result is a **resample**: a data set that we might have collected."] slide="Use the sample in place of the population"
# ## A sample from the sample
#
# A new study would draw 528<!--= N --> frames from the population. We do not have the population, but our sample is our best picture of it. So we draw 528 frames from the sample instead. Each frame is put back before the next is drawn, which is called sampling **with replacement**. Otherwise we would only get the same frames in a new order. The result is a **resample**.

# %% say="This one leaves out 39%<!--= (times_drawn == 0).mean() --> of them." slide="A resample drops some frames and repeats others"
rng = np.random.default_rng(10)
times_drawn = np.bincount(rng.integers(N, size=N), minlength=N)
for times, frames in enumerate(np.bincount(times_drawn)):
    print(f"drawn {times} times: {frames:3} frames")

# %% [markdown]
# This resample leaves out 39%<!--= (times_drawn == 0).mean() --> of the frames, and repeats others. It is like another data set that we might have collected.

# %% [markdown] say=["Estimates from resamples vary around **our estimate**.", "Our estimate varies around **the truth** in a similar way.", "We can see the first, and use it to measure the second."] slide="The bootstrap depends on one idea"
# The **bootstrap** depends on one idea: *estimates from resamples vary around our estimate in about the same way as our estimate varies around the truth.* We can see the first kind of variation, and we use it to measure the second.

# %% [markdown]
# ## The bootstrap as a loop
#
# Resample, refit and predict, $B$ times. Each repeat is a **draw**. We draw whole rows, so that a frame keeps its own vowel. The seed gives you the same draws as ours.

# %% say="We draw `N` whole rows, and predict \"heed\" along lesson 9's slice, `line`." show="code; rows 2-5" slide="Resample, refit, predict, and repeat"
rng = np.random.default_rng(10)
curves = []
for _ in range(100):
    resample = train.iloc[rng.integers(N, size=N)]
    curves.append(fit_to(resample).predict(line)[0])
curves = np.array(curves)

# %% alt="One hundred faint curves behind the bold estimate. They are closest together near minus two, spread out at the far left and near zero, and fall at different places between zero and two." caption="The estimate, and the curves from 100 resamples of the rows." say="The map's axes are $c_1$ and $c_2$. The flat part tilts, and the steep part moves." slide="The curves show how the estimate is uncertain"
LABELS = {"xlabel": "$c_1$ (within-class SDs)", "ylabel": "Probability of heed"}
delta = delta_band(fit, line, outcome=1)


def plot_curves(ax, curves):
    faint = ax.plot(c1, curves.T, color=BLUE, alpha=0.15, lw=1)
    (bold,) = ax.plot(c1, delta["estimate"], color="black", lw=2)
    ax.legend([bold, faint[0]], ["estimate", "one resample"], loc="upper right")
    ax.set(**LABELS, ylim=(-0.03, 1.03))


fig, ax = plt.subplots()
plot_curves(ax, curves)
plt.show()

# %% [markdown]
# A band cannot show *how* the curve is uncertain, but this picture can. The flat part tilts up or down around $c_1 = -2$, and the steep part moves from side to side. Every curve stays between 0 and 1, so nothing needs clipping.

# %% [markdown] say=["With $B$ resamples, each value of $c_1$ has $B$ estimates.", "Their standard deviation is the **bootstrap standard error**.", "Their 2.5% and 97.5% points give the **percentile interval**."] slide="The spread of the curves gives an interval"
# ## From curves to a band
#
# At one value of $c_1$, the curves give $B$ numbers. Their standard deviation is the **bootstrap standard error**. Their 2.5% and 97.5% points are the ends of the **percentile interval**, and those intervals together make a pointwise band.
#
# With 100 draws, each end would depend on two or three curves. `bootstrap_band` runs the same loop much faster, so we can use 1,000. It also takes a binary model, with no `outcome`. With the same seed, its first hundred curves should be ours.

# %%
by_row = bootstrap_band(fit, line, outcome=1, draws=1000, rng=10)
limits = np.quantile(by_row.curves, [0.025, 0.975], axis=0)
print("Same first 100 curves:", np.allclose(by_row.curves[:100], curves, atol=1e-6))
print("Same limits:", np.allclose(by_row.table[["lower", "upper"]].T, limits))


# %% [markdown]
# Is 1,000 enough? Add draws with the slider. Watch how wide the band is, and how much it changes at each step. The figure shows at most 200 curves.

# %% alt="On the left, twenty faint curves with dashed percentile limits. On the right, the two limits at zero plotted against the number of draws so far, which spread apart in jumps over the first twenty draws." caption="The percentile band after 20 draws, where the slider starts." say="Only more data can make it narrower." slide="More draws make the band more stable, not narrower"
def draw_band(draws):
    so_far = by_row.curves[:draws]
    at_zero = pd.Series(so_far[:, np.abs(c1).argmin()], range(1, draws + 1))
    fig, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.6), sharey=True)
    left.plot(c1, so_far[:200].T, color=GREY, alpha=0.2, lw=0.8)
    for share in [0.025, 0.975]:
        left.plot(c1, np.quantile(so_far, share, axis=0), "--", color=BLUE, lw=2)
        right.plot(at_zero.expanding(2).quantile(share), color=BLUE)
    left.set(**LABELS, ylim=(-0.03, 1.03), title=f"The band from {draws} draws")
    right.set(xscale="log", xlim=(2, 1000), xlabel="Draws so far (log scale)")
    right.set_title("The two limits near $c_1 = 0$")


choices = [5, 10, 20, 50, 100, 200, 500, 1000]
explore(draw_band, draws=widgets.SelectionSlider(options=choices, value=20))

# %% [markdown]
# More draws do not make the band narrower. With very few draws it is too narrow, because the extreme curves have not yet appeared. After a few hundred it changes little. The error that comes from using a limited number of random draws is called **Monte Carlo error**. More computing reduces that error, but only more data can make the band narrower.
#
# ## Two methods, two answers

# %% alt="The shaded delta band and the dashed bootstrap limits around the same curve. They agree near minus two. The bootstrap limits are wider at the far left, around zero and in the tail." caption="The logit-scale delta band, and the percentile band from 1,000 resamples of the rows." say="They agree only near $c_1 = -2$." slide="The bootstrap's band is wider than the delta band"
fig, ax = plt.subplots()
ax.fill_between(c1, delta["lower"], delta["upper"], alpha=0.25, label="delta method")
ax.plot(c1, limits[0], "--", color=ORANGE, label="bootstrap")
ax.plot(c1, limits[1], "--", color=ORANGE)
ax.plot(c1, delta["estimate"], color="black", label="estimate")
ax.set(**LABELS, ylim=(-0.03, 1.03))
ax.legend(loc="upper right")
plt.show()


# %% [markdown]
# The bands agree near $c_1 = -2$, and elsewhere the bootstrap's is wider. The standard errors say by how much.

# %% answer="A bug, too small a sample, or data that the model would not produce." say="What could make the two standard errors differ?" slide="A difference like this needs an explanation"
def compare(fit):
    table = delta_band(fit, spots, outcome=1)[["estimate", "se"]]
    table["bootstrap se"] = bootstrap_band(fit, spots, outcome=1, rng=10).table["se"]
    return table.rename(columns={"se": "delta se"})


all_frames = compare(fit)
all_frames.round(3)

# %% [markdown]
# The bootstrap gives 0.14, 0.06 and 0.15<!--= all_frames["bootstrap se"] -->, against 0.10, 0.06 and 0.10<!--= all_frames["delta se"] -->. Why do they differ? There might be a bug, like lesson 9's parameters out of order. The sample might be too small for one of the two approximations. Or an assumption might be false.
#
# The delta method's $\mathbf{V}$ says how much the estimates would vary *if the vowels came from the model*, and lesson 9 found that they do not. The bootstrap uses the real frames. So let us find the frames that the model fits worst: those whose true vowel gets the lowest probability.

# %% say="The model gave the frame's own vowel, `y`, the probability `p`." show="columns speaker, y, p" slide="The six most surprising frames share one speaker"
own_probability = fit.predict()[np.arange(N), train["y"] - 1]
surprises = train.assign(p=own_probability).nsmallest(8, "p")
surprises[["speaker", "y", "c1", "c2", "p"]].round({"c1": 2, "c2": 2, "p": 6})

# %% [markdown]
# The top six are all "heed", all from speaker 7<!--= surprises["speaker"].iloc[0] -->, and the model gives each less than one chance in a thousand.<!--= surprises["p"].iloc[:6] < 0.001 --> Here are the "heed" frames again, marked by speaker.

# %% alt="The heed frames on the map, with a different marker for each of eight speakers. Each speaker's six frames form a short line. Seven speakers are on the left, and speaker seven is alone on the right among other vowels." caption="The frames of heed, joined in order for each speaker. Grey dots are the other vowels, and the dashed line is the slice." say="A resample may contain two of these frames, or ten." slide="Speaker 7's \"heed\" lies far from all the others"
fig, ax = plt.subplots(figsize=(6.4, 4.8))
others = train[train["y"] != 1]
ax.plot(others["c1"], others["c2"], ".", color=GREY, alpha=0.25)
for speaker, own in train[train["y"] == 1].groupby("speaker"):
    look = {"marker": MARKERS[speaker], "color": f"C{speaker}", "lw": 0.6}
    ax.plot(own["c1"], own["c2"], label=speaker, **look)
ax.annotate("speaker 7", (2.4, -1.9), (3.2, -2.8), arrowprops={"arrowstyle": "->"})
ax.legend(title="Speaker", ncols=3, loc="lower right")
ax.axhline(low, color="black", ls="--", lw=1)
ax.set(xlabel=LABELS["xlabel"], ylabel="$c_2$ (within-class SDs)")
plt.show()

# %% [markdown]
# Speaker 7's "heed" frames are outliers, and they pull the fitted "heed" region to the right. One resample may have two of these frames, and another may have ten. So the pull varies, and the flat part tilts. If this explanation is right, the two methods should agree better without the six frames.

# %% answer="No. The next speaker may be just as unusual." say="Should we delete them?" show="output 2" slide="Without those six frames, the methods agree better"
outliers = (train["speaker"] == 7) & (train["y"] == 1)
without_outliers = compare(fit_to(train[~outliers]))
without_outliers.round(3)

# %% [markdown]
# The two standard errors are now much closer.<!--= ((without_outliers["bootstrap se"] / without_outliers["delta se"] - 1).abs() < (all_frames["bootstrap se"] / all_frames["delta se"] - 1).abs() / 2)[[-4, 0]] --> (We explain the message about separation below.) But the estimate at $c_1 = 0$ has gone from 0.70<!--= all_frames["estimate"][0] --> to 0.17<!--= without_outliers["estimate"][0] -->, far outside both bands.<!--= without_outliers["estimate"][0] < min(limits[0, np.abs(c1).argmin()], delta["lower"][np.abs(c1).argmin()]) --> This is not a failure of the bands. They describe random samples, but we chose the six most surprising rows, which all pull in the same direction. The same would happen if they came from six different speakers.
#
# Deleting the frames explains the difference, but it is not a solution. We have no reason to think that the recording is faulty, and the next speaker may be just as unusual. We keep the frames.

# %% [markdown] say=["The six outliers come from one recording.", "A resample of rows loses all six 0.2%<!--= (1 - outliers.mean()) ** N --> of the time.", "If one speaker in eight is like this, 34%<!--= (7 / 8) ** 8 --> of new studies have none.", "Resample the units that the study sampled."] tags=["trap"]
# ### Trap: rows that are not independent
#
# The six outliers are frames of *one recording*, and the figure shows that the frames of every recording lie close together. A new study would have either all six or none. But both of our bands assume independent rows: the delta method multiplies their probabilities, and the bootstrap draws them one at a time. A resample of rows loses all six outliers only 0.2%<!--= (1 - outliers.mean()) ** N --> of the time. If one speaker in eight is like this one, 34%<!--= (7 / 8) ** 8 --> of new studies with eight speakers have no such frames.
#
# Resample the units that the study sampled. This study chose speakers, and took 66<!--= N / train["speaker"].nunique() --> frames from each.

# %% [markdown]
# ## Resampling speakers
#
# A group of rows that were sampled together is a **cluster**. The **cluster bootstrap** draws eight speakers with replacement, and takes all the frames of each. A speaker who is drawn twice contributes every frame twice.

# %% say="In some resamples, a line divides the vowels perfectly: **separation**." show="code; output" slide="The cluster bootstrap draws whole speakers"
by_speaker = bootstrap_band(fit, line, outcome=1, clusters="speaker", rng=10)

# %% [markdown]
# First, what does that message mean? In 117<!--= by_speaker.failed --> resamples, roughly one in eight,<!--= 1 / 9 < by_speaker.failed / 1000 < 1 / 7 --> the model had no estimate at all.
#
# With only a few different speakers, a straight line can often divide some vowels from the rest, with no frame on the wrong side. Then a sharper boundary always has a higher likelihood. There is no maximum, and the coefficients grow without limit. This is **separation**, which [lesson 13](13_separation.ipynb) will study. Let us rebuild the first such resample, and see what our simple loop would do with it.

# %% say="The coefficients grow until they become NaN, \"not a number\"." slide="A separated resample has no estimate"
rng = np.random.default_rng(10)
picks = [rng.integers(8, size=8) for _ in by_speaker.kept]
unlucky = np.sort(picks[by_speaker.kept.argmin()])
separated = pd.concat([train[train["speaker"] == speaker] for speaker in unlucky])

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    broken = fit_to(separated)
print("Speakers: ", unlucky)
print("Warning:  ", caught[0].message)
print("Converged:", broken.mle_retvals["converged"])
print(f"Coefficients that are NaN: {broken.params.isna().to_numpy().sum()} of 30")

# %% [markdown] say=["statsmodels stops when no change exceeds a tolerance.", "A NaN never exceeds it, so statsmodels reports success.", "`bootstrap_band` tests for separation itself."] tags=["trap"]
# ### Trap: `converged` does not mean that there is an estimate
#
# Here the coefficients grew until `exp` overflowed, and every one became NaN, "not a number". statsmodels stops when no coefficient changes by more than a tolerance. Any such comparison with NaN is false, so it stopped and reported success. Other separated resamples end with huge, finite coefficients. A loop that hides warnings and trusts `converged` will collect meaningless results. `bootstrap_band` tests for separation itself.

# %% [markdown]
# ## The band from speakers
#
# `bootstrap_band` leaves out the separated resamples and counts them. Report that count with the band. Leaving them out can bias the band, because they are not a random selection.

# %% say="Leave them out, but report how many there were." slide="The lost resamples are not a random selection"
has_seven = np.array([7 in drawn for drawn in picks])
for name, draws in [("with", has_seven), ("without", ~has_seven)]:
    lost = (~by_speaker.kept[draws]).sum()
    print(f"Resamples {name:7} speaker 7: {lost:3} of {draws.sum()} separated")

# %% [markdown]
# None of the lost resamples includes speaker 7,<!--= by_speaker.kept[has_seven].all() --> whose outliers make the vowels overlap. So the band gives too much weight to studies with such a speaker. Remember this when you look at it.

# %% alt="One hundred faint curves from resampled speakers fill almost the whole height of the plot on the left half. The dashed percentile limits run from near zero to near one except around minus two, far outside the shaded band from resampled rows." caption="Resampling speakers: the first 100 curves, and the percentile limits from all resamples that have an estimate." say="At $c_1 = 0$ the interval runs from 0.00 to 0.99<!--= speakers.loc[0, ['lower', 'upper']] -->." slide="Resampling speakers gives a much wider band"
fig, ax = plt.subplots()
ax.plot(c1, by_speaker.curves[:100].T, color=GREY, alpha=0.2, lw=0.8)
ax.fill_between(c1, *limits, color=BLUE, alpha=0.3, lw=0, label="rows")
ax.plot(c1, by_speaker.table["lower"], "--", color=ORANGE, lw=2, label="speakers")
ax.plot(c1, by_speaker.table["upper"], "--", color=ORANGE, lw=2)
ax.plot(c1, delta["estimate"], color="black", lw=2, label="estimate")
ax.set(**LABELS, ylim=(-0.03, 1.03))
ax.legend(loc="upper right")
plt.show()

# %% [markdown]
# The shaded band, from rows, is much too narrow. Here are the limits from resampling speakers, at our three spots.

# %%
speakers = bootstrap_band(fit, spots, 1, clusters="speaker", rng=10, quiet=True).table
speakers.round(3)

# %% [markdown] say=["With eight clusters, a 95% percentile interval misses about one time in nine.", "The **jackknife** leaves out each of the $C$ clusters in turn, to get estimates $g_c$ with mean $\\bar g$.", "Use it on the logit scale, with $t$ on $C - 1$ degrees of freedom."] slide="For clusters, take the interval from the jackknife"
# The standard errors are now about 0.3, 0.1 and 0.3<!--= speakers["se"] -->, roughly twice those from resampling rows.
#
# ## An interval from few clusters
#
# Even these limits are too close together. Eight speakers vary less than the population does, and their spread is itself uncertain. So with eight clusters, a 95% percentile interval misses about one time in nine. It needs about forty.
#
# The **jackknife** corrects both faults. Leave out each of the $C$ clusters in turn, and refit. Call the estimates $g_c$, and their mean $\bar g$. These fits share most of their data, so we enlarge their spread:
#
# $$\text{SE}^2 = \frac{C - 1}{C} \sum_{c} (g_c - \bar g)^2 .$$
#
# Make the interval on the logit scale, as in lesson 9, with a $t$ distribution. Its degrees of freedom are $C$ minus the number of columns of $\mathbf{X}$ that are constant within clusters. Here that is only the intercept's.

# %% say="The probability of \"heed\". To learn more, we need more speakers, not more frames." show="code; output; digits 2" slide="Eight speakers tell us little about speakers in general"
refits = [fit_to(train[train["speaker"] != s]) for s in train["speaker"].unique()]
left_out = special.logit([refit.predict(spots)[0] for refit in refits])
C = len(refits)
se = np.sqrt((C - 1) * np.var(left_out, axis=0))
centre = special.logit(fit.predict(spots)[0])
lower, upper = special.expit(stats.t.interval(0.95, C - 1, centre, se))
pd.DataFrame({"lower": lower, "upper": upper}, spots.index).round(3)

# %% [markdown] say=["Resampling helps when the model's **variance** may be wrong.", "If the **curve** has the wrong shape, every refit has that shape too.", "Check the shape first, and change the model if it fails."] slide="Resampling does not repair a wrong curve"
# These are the intervals to report. At $c_1 = -2$ the probability is between 0.43 and 0.88<!--= lower[1], upper[1] -->. At the other two spots it could be almost anything.<!--= (upper - lower)[[0, 2]] > 0.98 --> To learn about speakers in general, we need more speakers, not more frames. With fewer than six clusters, or if a refit is separated, report each cluster's own results instead. For a binary response, [lesson 12](12_diagnostics.ipynb) gets such an interval without the refits.
#
# Resampling helps when the model's *variance* may be wrong. It does not repair a wrong *mean*. If the log-odds are curved, every refit is still straight, so the band surrounds the wrong curve. Check the shape first. Our bands also treat the map as known, because a bootstrap includes only the steps that are repeated inside its loop.

# %% [markdown]
# ## Try it

# %% [markdown] answer=["The estimate does not move.", "The delta method's error halves, and so does that from rows.", "Resampling speakers gives what it gave before."] say="A colleague enters every row four times. What happens to the estimate, and to each of our three standard errors?" tags=["exercise"]
# **1. Copied rows.** A colleague enters every row of the data four times by mistake. What happens to the estimate, to the delta method's standard errors, to those from resampling rows, and to those from resampling speakers?
#
# <details><summary>Answer</summary>
#
# The log-likelihood is multiplied by four, so its maximum does not move. The information is four times as large, which halves the delta method's standard errors. Resampling rows makes the same error, since it draws four times as many rows. Resampling speakers still draws eight speakers, and gives exactly what it gave before. Six similar frames of one recording are a milder form of this mistake.
#
# </details>

# %% [markdown] answer=["The two errors are related, so take the difference within each draw.", "The interval is \u22120.20 to 0.32<!--= np.quantile(rise, [0.025, 0.975]) -->, which is no evidence of a rise."] say="The estimate rises slightly from $c_1 = -4$ to $c_1 = -2$. Is the rise real? Why can the band not say?" tags=["exercise"]
# **2. A question that a band cannot answer.** The estimate rises slightly from $c_1 = -4$ to $c_1 = -2$. Is the rise real? Use `by_row.curves` to find a percentile interval for it. Why is it not enough to look at the band at those two places?
#
# <details><summary>Answer</summary>
#
# The two heights come from one curve, so their errors are related, and the band does not show that relation. Take the difference within each draw.
#
# ```python
# start, end = np.abs(c1 + 4).argmin(), np.abs(c1 + 2).argmin()
# rise = by_row.curves[:, end] - by_row.curves[:, start]
# print(np.quantile(rise, [0.025, 0.975]).round(2), (rise < 0).mean())
# ```
#
# The interval is from −0.20 to 0.32<!--= np.quantile(rise, [0.025, 0.975]) -->, and 44%<!--= (rise < 0).mean() --> of the curves fall instead. Even if we treat the rows as independent, there is no evidence of a rise.
#
# </details>

# %% [markdown] answer=["Each resample has its own map, so predict for a fixed *sound*.", "For one frame, 50 draws give an SE of 0.12<!--= np.std(redrawn, ddof=1) -->, up from 0.08<!--= np.std(fixed, ddof=1) -->."] say="Redraw the map inside the loop. Why can we no longer predict at fixed $c_1$ and $c_2$? What can we predict?" tags=["exercise"]
# **3. Redrawing the map.** Put `reduced_rank_lda`, which draws the map, inside the loop, so that the bootstrap includes it. Why does it no longer make sense to predict at fixed values of $c_1$ and $c_2$? Choose something else to predict, and see how much the map's uncertainty adds.
#
# <details><summary>Answer</summary>
#
# Each resample has its own map, so the same coordinates would mean a different sound each time. Fix a *sound*, such as the first frame's ten inputs, and place it on each map.
#
# ```python
# rng = np.random.default_rng(10)
# fixed, redrawn = [], []
# for _ in range(50):
#     resample = train.iloc[rng.integers(N, size=N)].copy()
#     fixed.append(fit_to(resample).predict(train[:1]).iloc[0, 0])
#     lda = reduced_rank_lda(resample[inputs.columns], resample["y"], rank=2)
#     resample[["c1", "c2"]] = lda.transform(resample)
#     sound = pd.DataFrame(lda.transform(train[:1]), columns=["c1", "c2"])
#     redrawn.append(fit_to(resample).predict(sound).iloc[0, 0])
# print(f"Fixed {np.std(fixed, ddof=1):.2f}, redrawn {np.std(redrawn, ddof=1):.2f}")
# ```
#
# From these 50 draws, the standard error of its probability of "heed" is 0.08<!--= np.std(fixed, ddof=1) --> with the map fixed and 0.12<!--= np.std(redrawn, ddof=1) --> with it redrawn. Try other frames, more draws, and whole speakers before you generalise.
#
# </details>

# %% [markdown] say="`replicate` repeats the resampling and refitting." show="code; rows 7-13" slide="The same analysis in R"
# ## The same analysis in R
#
# ```r
# train <- subset(read.csv("data/vowel.csv"), split == "train")
# z <- predict(MASS::lda(train[paste0("x", 1:10)], train$y))$x[, 1:2]
# train[c("c1", "c2")] <- z %*% diag(-sign(colMeans(z[train$y == 1, ])))
# spots <- data.frame(c1 = c(-4, -2, 0), c2 = unname(quantile(train$c2, 0.05)))
#
# set.seed(10)  # R's draws are not NumPy's, so the figures differ a little
# curves <- replicate(1000, {
#   resample <- train[sample(nrow(train), replace = TRUE), ]
#   fit <- nnet::multinom(y ~ c1 + c2, resample, maxit = 1000, trace = FALSE)
#   predict(fit, spots, "probs")[, 1]
# })
# apply(curves, 1, sd)
# apply(curves, 1, quantile, c(0.025, 0.975))
#
# logits <- function(rows) {
#   fit <- nnet::multinom(y ~ c1 + c2, rows, maxit = 1000, trace = FALSE)
#   qlogis(predict(fit, spots, "probs")[, 1])
# }
# left_out <- sapply(0:7, function(s) logits(train[train$speaker != s, ]))
# se <- sqrt(7 / 8 * rowSums((left_out - rowMeans(left_out))^2))
# plogis(logits(train) + se %o% qt(c(0.025, 0.975), 7))
# ```

# %% [markdown] say=["The bootstrap is a loop: resample, refit, recompute.", "More draws stabilise the band. Only more data make it narrower.", "It allows for a wrong variance, but not for a wrong mean.", "Resample the units that were sampled, and report the failures.", "For clusters, take the interval from the jackknife, with $t$."] tags=["takeaways"]
# ## Take-aways
#
# - The bootstrap replaces a formula with a loop: resample, refit, recompute.
# - More draws make the band more stable. They cannot replace more data.
# - When the bootstrap and the delta method disagree, find out why. Neither repairs a wrong model for the mean.
# - Resample the units that the study sampled, and report the resamples that had no estimate.
# - For clusters, take the interval from the jackknife, with $t$. The percentile interval is too narrow unless there are about forty or more.
#
# **New terms.** *Resample:* a sample of the same size, drawn from the data with replacement. *Bootstrap standard error:* the standard deviation of the estimates from resamples. *Percentile interval:* the middle 95% of those estimates. *Monte Carlo error:* the error due to a limited number of random draws. *Cluster:* rows that were sampled together. *Jackknife:* a standard error from leaving out one cluster at a time. *Separation:* classes that are divided perfectly, so that the likelihood has no maximum.

# %% [markdown] tags=["reading"]
# ## Further reading
#
# - Efron and Tibshirani, *An Introduction to the Bootstrap* (1993), explains the idea slowly and in full.
# - Davison and Hinkley, *Bootstrap Methods and Their Application* (1997), chapter 5, gives intervals that improve on the percentile interval. R's `boot.ci` computes them.
# - Cameron and Miller, "A practitioner's guide to cluster-robust inference", *Journal of Human Resources* 50 (2015), covers standard errors for clustered rows, with and without resampling.

# %% [markdown]
# [Lesson 11](11_coverage.ipynb) will test how often these bands contain the truth. Practise with [homework 10](homework/hw10.ipynb).
