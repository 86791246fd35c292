"""Lesson 20: counts, Poisson regression and its relatives."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from course_tools.bank import (
    between,
    choice,
    figure,
    num,
    number,
    pick,
    question,
    require,
    several,
    summary,
    table,
    written,
)

FORMULAS = {
    20: {
        "Poisson regression": r"\log \mu = \log t + \mathbf{x}^\top \beta",
        "Quasi-Poisson": r"\operatorname{Var}(Y) = \phi\mu, \quad"
        r" \hat\phi = X^2 / \text{df}",
        "Negative binomial": r"\operatorname{Var}(Y) = \mu + \alpha\mu^2",
    }
}


class Study(NamedTuple):
    """The rate tends to rise along the three `kinds`. The `factor` is another covariate."""

    events: str
    one: str
    time: str
    kinds: tuple[str, str, str]
    factor: str


STUDIES = [
    Study("faults", "machine", "month", ("new", "repaired", "old"), "factory"),
    Study("accidents", "junction", "year", ("rural", "suburban", "central"), "region"),
    Study("bee visits", "plant", "hour", ("white", "yellow", "blue"), "garden"),
    Study("complaints", "shop", "week", ("small", "medium", "large"), "city"),
]


@question(lesson=20, minutes=4)
def expected_count_and_a_ratio_of_rates(rng):
    s = pick(rng, STUDIES)
    logs = np.cumsum([rng.uniform(-0.9, 0.5), *rng.uniform(0.25, 0.6, 2)])
    order = rng.permutation(3)
    kinds, logs = np.array(s.kinds)[order], logs[order]
    b0, b = round(logs[0], 4), (logs - logs[0]).round(4)
    variances = 1 / (rng.integers(80, 200, 3) * np.exp(logs))
    se = np.sqrt(variances[0] + variances * [0, 1, 1]).round(3)
    (i, j), k, t = rng.permutation([1, 2]), pick(rng, [1, 2]), int(rng.integers(4, 13))
    mu, ratio = t * np.exp(b0 + b[k]), np.exp(b[i] - b[j])

    yield f"""A study counts the {s.events} for each {s.one} in a sample. A Poisson
        regression has the log of the {s.time}s of observation as its offset. The baseline
        is {kinds[0]} {s.one}s."""
    terms = {f"kind[T.{kinds[m]}]": (b[m], se[m]) for m in (1, 2)}
    yield summary({"Intercept": (b0, se[0]), **terms})
    yield number(
        f"How many {s.events} are expected for one {kinds[k]} {s.one} in {t} {s.time}s?",
        mu,
        digits=2,
        points=2,
        solution=rf"""The log of the rate is ${num(b0 + b[k], 4)}$, the intercept plus the
            coefficient. So the rate is {num(mu / t, 3)} for each {s.time}, and the expected
            count is ${t} \times {num(mu / t, 3)}$, or {num(mu)}.""",
        mistakes=[
            (mu / t, f"That is the rate for one {s.time}. Multiply by the exposure."),
            (t * np.exp(b[k]), "That leaves out the intercept."),
            (t * np.exp(b0), f"That is the count for {kinds[0]} {s.one}s."),
        ],
    )
    yield choice(
        f"What is the rate for {kinds[i]} {s.one}s divided by the rate for {kinds[j]} "
        "ones?",
        ratio,
        [
            (1 / ratio, "That divides the rates in the other order."),
            (np.exp(b[i]), f"That compares {kinds[i]} {s.one}s with the baseline."),
            (np.exp(b[i] + b[j]), "To divide two rates, subtract their logs."),
            (np.exp(b0 + b[i]), f"That is the rate for {kinds[i]} {s.one}s."),
            (abs(b[i] - b[j]), "That is the distance between the logs of the rates."),
            (np.exp(b0) * ratio, "The intercept is in both rates, so it cancels."),
        ],
        points=1,
        lines=2,
        solution=rf"""Subtract the coefficients, and take the exponential:
            $e^{{{num(b[i] - b[j], 4)}}} = {num(ratio)}$.""",
    )


@question(lesson=20, minutes=4)
def coefficient_with_and_without_an_offset(rng):
    s = pick(rng, STUDIES)
    order = rng.permutation(2)
    kinds, size = np.array(s.kinds[::2])[order], int(rng.integers(15, 41))
    rates = between(rng, 0.4, 1.2, 2) * np.array([1, between(rng, 1.4, 2.4, 2)])[order]
    t = size * rng.integers(2, 13, 2)
    y = np.round(rates * t).astype(int)
    b, counts = np.log(y[1] / t[1] * t[0] / y[0]), y[1] / y[0]
    require(abs(np.log(t[1] / t[0])) > 0.3, "the exposures are too alike")

    yield f"""A study counts the {s.events} for {size} {kinds[0]} {s.one}s and {size}
        {kinds[1]} ones, with one row for each {s.one}. A Poisson regression has an
        intercept and one covariate, which is 1 for {kinds[1]} and 0 for {kinds[0]}. The
        table gives the totals."""
    yield table(
        ["Kind", s.events.capitalize(), f"{s.time.capitalize()}s observed"],
        zip(kinds, y, t, strict=True),
    )
    yield number(
        f"""With the log of the {s.time}s as an offset, the model fits both total counts
        exactly. Find the coefficient of the covariate.""",
        b,
        digits=2,
        points=2,
        solution=f"""The rates are {y[1]} / {t[1]} = {num(y[1] / t[1], 3)} and {y[0]} /
            {t[0]} = {num(y[0] / t[0], 3)}. The coefficient is the log of the first divided
            by the second: {num(b)}.""",
        mistakes=[
            (np.exp(b), "That is the rate ratio. The coefficient is its log."),
            (np.log(counts), "That compares the counts, and ignores the exposures."),
            (-b, f"The baseline is {kinds[0]}, so divide by that rate."),
        ],
    )
    yield choice(
        """An analyst forgets the offset, and reports the exponential of the covariate's
        coefficient. What number is reported?""",
        counts,
        [
            (np.exp(b), "That is the ratio of the rates, which needs the offset."),
            (np.exp(-b), "That uses the exposures, and has the wrong baseline."),
            (1 / counts, f"The baseline is {kinds[0]}, so divide by that count."),
            (t[1] / t[0], "That is the ratio of the exposures."),
            (t[0] / t[1], "That compares the exposures, which this model never sees."),
        ],
        points=1,
        lines=1,
        solution=f"""With no offset, the model compares the mean counts for one {s.one}. The
            groups are equal in size, so the ratio is {y[1]} / {y[0]} = {num(counts)}.""",
    )


@question(lesson=20, minutes=6)
def quasi_poisson_error_and_interval(rng):
    s = pick(rng, STUDIES)
    sign = pick(rng, [-1, 1])
    base, other = s.kinds[::2][::sign]
    size, mean = int(rng.integers(40, 71)), between(rng, 5, 9, 1)
    df = 2 * size - 2
    pearson = round(df * rng.uniform(3.5, 7), 1)
    deviance, phi = round(pearson * rng.uniform(0.8, 0.9), 1), pearson / df
    b = sign * between(rng, 0.3, 0.7, 4)
    totals = size * mean * np.exp([-b / 2, b / 2])
    se0, se = np.sqrt(np.cumsum(1 / totals)).round(3)
    b0, corrected = round(np.log(totals[0] / size), 4), se * np.sqrt(phi)

    yield f"""A study counts the {s.events} for {size} {base} {s.one}s and {size} {other}
        ones. Each is observed for the same time. Here is a Poisson regression, whose
        baseline is {base} {s.one}s."""
    yield summary(
        {"Intercept": (b0, se0), f"kind[T.{other}]": (b, se)},
        {"Df Residuals": df, "Deviance": deviance, "Pearson chi2": pearson},
    )
    yield number(
        f"""Estimate the dispersion from Pearson's statistic. What is the quasi-Poisson
        standard error of the coefficient for {other} {s.one}s?""",
        corrected,
        digits=3,
        points=2,
        tolerance=0.002,
        solution=rf"""The dispersion is $\hat\phi = {pearson} / {df} = {num(phi)}$. The
            standard error is ${num(se, 3)} \times \sqrt{{{num(phi)}}} =
            {num(corrected, 3)}$.""",
        mistakes=[
            (se * phi, r"The variance is multiplied by $\hat\phi$, so take its root."),
            (se * np.sqrt(deviance / df), "That uses the deviance in place of $X^2$."),
            (se / np.sqrt(phi), "Overdispersion makes a standard error larger."),
        ],
    )
    verdict = pick(rng, ["above", "below", "around"])
    far, near = rng.uniform(2.6, 3.4), pick(rng, [-1, 1]) * rng.uniform(1.2, 1.5)
    z = {"above": far, "below": -far, "around": near}[verdict]
    claim = round(np.exp(b - z * corrected), 2)
    low, high = np.exp(b + np.array([-1.98, 1.98]) * corrected)
    options = {
        "above": f"The whole interval is above {num(claim)}.",
        "below": f"The whole interval is below {num(claim)}.",
        "around": f"The interval contains {num(claim)}.",
    }
    why = f"The quasi-Poisson interval for the ratio is {num(low)} to {num(high)}."
    yield choice(
        f"""Someone claims that {other} {s.one}s have {num(claim)} times the rate of {base}
        ones. Compare this with the quasi-Poisson 95% interval for the rate ratio. The
        critical value is 1.98.""",
        options[verdict],
        [(text, why) for key, text in options.items() if key != verdict],
        points=2,
        lines=2,
        solution=rf"""The estimate does not change, but the printed limits are too close
            together. Exponentiate ${num(b, 4)} \pm 1.98 \times {num(corrected, 3)}$. {why}
            {options[verdict]} With two equal groups and equal times, one multiplier is
            enough. In other designs, use the bias-reduced sandwich.""",
    )


@question(lesson=20, minutes=4)
def variance_rule_from_a_plot(rng):
    s = pick(rng, STUDIES)
    means = np.linspace(2, 20, 8) + rng.uniform(-0.7, 0.7, 8)
    rules = {
        "Poisson": (np.ones(8), "stay near 1"),
        "Quasi-Poisson": (np.full(8, rng.uniform(3, 6)), "stay level, well above 1"),
        "Negative binomial": (1 + rng.uniform(0.2, 0.35) * means, "rise with the mean"),
    }
    right = pick(rng, list(rules))
    ratios = rules[right][0] * rng.uniform(0.9, 1.1, 8)

    def draw(ax):
        ax.plot(means, ratios, "o")
        ax.set(xlabel="Mean count", ylabel="Variance / mean", xlim=(0, 22), ylim=(0, 9))
        ax.set(xticks=range(0, 21, 5), yticks=range(9))

    yield f"""A study counts the {s.events} for eight large groups of {s.one}s. The {s.one}s
        in a group have the same covariates and exposure. Each point shows one group."""
    yield figure(
        draw,
        alt=f"""The variance divided by the mean, against the mean. As the mean goes from
        about 2 to about 20, the eight points have
        heights {", ".join(num(r, 1) for r in ratios)}.""",
    )
    yield choice(
        "Which is the simplest model whose variance agrees with these points?",
        right,
        [
            (name, f"Under that model the points would {shape}.")
            for name, (_, shape) in rules.items()
            if name != right
        ],
        points=1,
        solution=rf"""The variance divided by the mean is 1 for Poisson, $\phi$ for
            quasi-Poisson, and $1 + \alpha\mu$ for the negative binomial. These points
            {rules[right][1]}. So the answer is: {right}.""",
    )
    alpha, rate = between(rng, 0.3, 0.9, 2), between(rng, 0.6, 1.9, 1)
    t = int(rng.integers(4, 11))
    mu = rate * t
    sd = np.sqrt(mu + alpha * mu**2)
    yield number(
        rf"""In a different study, a negative binomial model has $\alpha = {num(alpha)}$. It
        gives one {s.one} a rate of {rate} {s.events} per {s.time}. Find the standard
        deviation of that {s.one}'s count in {t} {s.time}s.""",
        sd,
        digits=2,
        points=2,
        solution=rf"""The mean is $\mu = {rate} \times {t} = {num(mu, 1)}$. The variance is
            $\mu + \alpha\mu^2 = {num(sd**2)}$, and its square root is {num(sd)}.""",
        mistakes=[
            (sd**2, "That is the variance."),
            (np.sqrt(mu), "That is the Poisson standard deviation."),
            (np.sqrt(rate + alpha * rate**2), f"That is for one {s.time}."),
        ],
    )


@question(lesson=20, minutes=5)
def compare_two_negative_binomial_fits(rng):
    s = pick(rng, STUDIES)
    levels, rejects = int(rng.integers(3, 6)), pick(rng, [True, False])
    df, size = levels - 1, int(rng.integers(140, 200))
    critical = {k: round(stats.chi2.ppf(0.95, k), 2) for k in range(1, 6)}
    gain = (
        critical[df] / 2 * (rng.uniform(1.4, 1.9) if rejects else rng.uniform(0.3, 0.7))
    )
    small = round(-size * rng.uniform(2.7, 3.2), 2)
    large = round(small + gain, 2)
    statistic, alpha = 2 * (large - small), between(rng, 0.45, 0.8, 3)
    alphas = alpha, alpha * np.exp(-1.1 * statistic / size)
    require(abs(statistic - 2 * df) > 0.5, "the two AICs are too near")
    first = round(size * rng.uniform(1.08, 1.15), 2)
    second = round(first - between(rng, 0.1, 0.6, 2), 2)

    yield f"""A study counts the {s.events} for {size} {s.one}s. Their `kind` has two
        levels, {s.kinds[0]} and {s.kinds[2]}, and their `{s.factor}` has {levels} levels.
        Two negative binomial models are fitted, and each estimates its own $\\alpha$."""
    yield table(
        ["Model", r"$\hat\alpha$", "Log-likelihood", "Deviance"],
        [
            [f"`kind + {s.factor}`", num(alphas[0], 3), num(small), num(first)],
            [f"`kind * {s.factor}`", num(alphas[1], 3), num(large), num(second)],
        ],
    )
    yield f"""The 5% critical values of chi-squared on 1 to 5 degrees of freedom are
        {", ".join(map(num, critical.values()))}."""
    yield number(
        "Find the likelihood-ratio statistic for the interaction.",
        statistic,
        digits=2,
        points=1,
        lines=2,
        solution=f"""It is twice the rise in the log-likelihood:
            $2 \\times {num(large - small)} = {num(statistic)}$.""",
        mistakes=[
            (
                first - second,
                r"Each $\alpha$ has its own maximal model. Do not subtract deviances.",
            ),
            (statistic / 2, "Double the difference of the log-likelihoods."),
        ],
    )
    said, says_rejects, says_more = pick(rng, [df, levels]), *rng.integers(2, size=2)
    yield several(
        "Which statements are true?",
        [
            (
                f"The test of the interaction has {said} degrees of freedom.",
                said == df,
                f"The interaction adds $(2 - 1)({levels} - 1) = {df}$ coefficients.",
            ),
            (
                f"""At the 5% level, the data {["do not reject", "reject"][says_rejects]}
                the model with the same rate ratio for `kind` in every {s.factor}.""",
                says_rejects == rejects,
                f"The statistic is {num(statistic)}, and the critical value "
                f"is {num(critical[df])}.",
            ),
            (
                f"""The model with the interaction has the {["lower", "higher"][says_more]}
                AIC, which is $-2 \\log L$ plus 2 for each parameter.""",
                says_more == (statistic < 2 * df),
                f"It lowers $-2 \\log L$ by {num(statistic)}, and its penalty is "
                f"{2 * df} more.",
            ),
        ],
        points=2,
        solution=f"""Compare {num(statistic)} with chi-squared on {df} degrees of freedom.
            The interaction is {"" if rejects else "not "}significant.""",
    )


@question(lesson=20, minutes=4)
def flaw_in_a_report_of_rates(rng):
    s = pick(rng, STUDIES)
    low, high = s.kinds[::2]
    flaw = pick(rng, ["offset", "dispersion", "alpha", "interaction"])
    size, ratio = int(rng.integers(120, 200)), between(rng, 1.4, 2.2, 2)
    df, (short, long) = size - 5, (int(rng.integers(3, 6)), int(rng.integers(9, 14)))
    phi = rng.uniform(4, 7) if flaw == "dispersion" else rng.uniform(0.92, 1.08)
    times = pick(rng, [(short, long), (long, short)])
    offset = (
        "no offset" if flaw == "offset" else f"the log of the {s.time}s as an offset"
    )
    model = "our first model"
    if flaw == "alpha":
        model = (
            r"a negative binomial version of our first model, with $\alpha$ set to 1"
        )
    p = "0.001" if flaw == "interaction" else num(between(rng, 0.25, 0.8, 2))
    if flaw == "offset":
        ratio *= times[1] / times[0]
    fault, harm, remedy = {
        "offset": (
            "the exposures differ, but the model has no offset",
            "the ratio compares counts and not rates, so it is too "
            + ("large" if times[1] > times[0] else "small"),
            f"add the log of the {s.time}s as an offset",
        ),
        "dispersion": (
            f"the counts are overdispersed (the dispersion is about {num(phi, 1)})",
            "the standard error is too small, and the interval is too narrow",
            "allow for overdispersion, best with the bias-reduced sandwich",
        ),
        "alpha": (
            r"$\alpha$ is fixed at 1, although the counts show no overdispersion",
            "the standard error is too large, and the interval is too wide",
            r"keep the Poisson model, or estimate $\alpha$",
        ),
        "interaction": (
            "one ratio is reported, although the interaction is clearly significant",
            f"a single ratio does not describe every {s.factor}",
            f"add the interaction, and give a ratio for each {s.factor}",
        ),
    }[flaw]

    yield f"This report on the {s.events} for {size} {s.one}s has one serious flaw."
    yield f"""> We observed each {low} {s.one} for {times[0]} {s.time}s, and each {high}
        one for {times[1]} {s.time}s. Our first model was a Poisson regression on kind and
        {s.factor}, with {offset}. Pearson's statistic was {num(phi * df, 1)} on {df}
        degrees of freedom. A test of the interaction between kind and {s.factor} gave
        $p = {p}$. Our result and its 95% interval come from {model}. In every {s.factor},
        {high} {s.one}s have {num(ratio)} times the rate of {low} ones."""
    yield written(
        "Name the flaw, say how it affects the result, and say what should be done.",
        f"The flaw is that {fault}. As a result, {harm}. The authors should {remedy}.",
        rubric={
            f"Sees that {fault}": 1,
            f"Says that {harm}": 1,
            f"Says to {remedy}": 1,
        },
    )
