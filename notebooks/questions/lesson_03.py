"""Lesson 3: a whole analysis, with smooth terms, squares, the AIC and the summary."""

from collections import namedtuple

import numpy as np
from scipy.special import ndtr

from course_tools.bank import (
    between,
    choice,
    figure,
    line,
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
    3: {
        "AIC": r"\text{AIC} = -2 \log L + 2 \times \text{parameters}",
        "Wald test and 95% interval": r"z = \hat\beta / \text{SE}, \quad "
        r"\hat\beta \pm 1.96\,\text{SE}",
        "Turning point": r"\beta_1 x + \beta_2 x^2 \text{ turns at } "
        r"x = -\beta_1 / (2 \beta_2)",
    }
}

#: The first of the `outcomes` is most probable in the middle of the `span` of `name`.
#: Each of the `others` has its name, its meaning, its mean, its standard deviation, and
#: the sign of its effect on that outcome. The first of them is binary.
Study = namedtuple("Study", "one outcomes name unit span others")
STUDIES = [
    Study(
        one="seedling",
        outcomes=("survives", "dies"),
        name="water",
        unit="ml a day",
        span=(10, 80),
        others=[
            ("fenced", "1 inside a fence, and 0 outside", 0.5, 0.5, 1),
            ("height", "the height at planting, in cm", 15, 4, 1),
            ("weeds", "the number of weeds nearby", 6, 3, -1),
        ],
    ),
    Study(
        one="driver",
        outcomes=("makes no insurance claim", "makes an insurance claim"),
        name="age",
        unit="years",
        span=(20, 80),
        others=[
            ("city", "1 for a home in a city, and 0 for any other", 0.5, 0.5, -1),
            ("distance", "the yearly distance, in thousands of km", 14, 5, -1),
            ("fines", "the number of past fines", 1, 1, -1),
        ],
    ),
    Study(
        one="worker",
        outcomes=("stays for another year", "leaves within a year"),
        name="hours",
        unit="hours a week",
        span=(10, 60),
        others=[
            ("nights", "1 for night work, and 0 for day work", 0.5, 0.5, -1),
            ("travel", "the distance to work, in km", 12, 6, -1),
            ("training", "the number of days of training", 5, 2, 1),
        ],
    ),
]


def _coding(rng, study):
    """The outcome that is coded 1, with +1 if it is the first and -1 if it is not."""
    sign = pick(rng, [1, -1])
    return study.outcomes[0 if sign > 0 else 1], sign


def _introduction(study, size, success):
    return (
        f"A study has data on {size} {study.one}s, with one row for each. The response "
        f"is 1 if a {study.one} {success}, and 0 otherwise."
    )


def _parabola(rng, study, sign):
    """The coefficients of a quadratic that turns inside the range of the data."""
    low, high = study.span
    turn = low + rng.uniform(0.35, 0.65) * (high - low)
    b2 = round(-sign * rng.uniform(4, 7) / (high - low) ** 2, 4)
    return (
        round(sign * rng.uniform(0.6, 1.6) + b2 * turn**2, 2),
        round(-2 * b2 * turn, 3),
        b2,
    )


@question(lesson=3, minutes=5)
def wald_tests_and_interval(rng):
    study, size = pick(rng, STUDIES), int(rng.integers(150, 500))
    success, sign = _coding(rng, study)
    terms, b0, variance = {}, sign * rng.uniform(0.2, 0.8), 1 / (0.2 * size)
    for name, _, mean, sd, direction in study.others:
        se = round(rng.uniform(0.95, 1.1) / (sd * np.sqrt(0.2 * size)), 3)
        z = rng.uniform(*pick(rng, [(0.6, 1.6), (2.4, 4)]))
        terms[name] = round(float(sign * direction * z * se), 4), float(se)
        b0, variance = b0 - terms[name][0] * mean, variance + (se * mean) ** 2
    binary = study.others[0][0]
    (b, se), (end, side) = terms[binary], pick(rng, [("lower", -1), ("upper", 1)])
    limit = b + side * 1.96 * se

    meanings = " ".join(f"`{name}` is {meaning}." for name, meaning, *_ in study.others)
    yield f"{_introduction(study, size, success)} In this logit model, {meanings}"
    yield summary(
        {"Intercept": (round(b0, 4), round(variance**0.5, 3)), **terms},
        hide=["z", "P>|z|", "[0.025", "0.975]"],
    )
    yield number(
        f"""What is the {end} end of the 95% Wald interval for the odds ratio that compares
        `{binary}` = 1 with `{binary}` = 0?""",
        np.exp(limit),
        digits=2,
        points=2,
        solution=rf"""For the coefficient, the {end} end is
            ${num(b, 4)} {side * 1.96:+} \times {num(se, 3)} = {num(limit, 3)}$. For the
            odds ratio it is $e^{{{num(limit, 3)}}} = {num(np.exp(limit))}$.""",
        mistakes=[
            (limit, "That is the end for the coefficient. Exponentiate it."),
            (
                np.exp(b) + side * 1.96 * se,
                "Find the end first, and exponentiate last.",
            ),
            (np.exp(b + side * se), "That uses one standard error, and not 1.96."),
        ],
    )
    yield several(
        """A two-sided Wald test at the 5% level has the critical value 1.96. Which
        statements are true?""",
        [
            (
                f"The test rejects a coefficient of zero for `{name}`.",
                abs(b / se) > 1.96,
                f"Here $z = {num(b, 4)} / {num(se, 3)} = {num(b / se)}$.",
            )
            for name, (b, se) in terms.items()
        ],
        points=1,
        solution="""Divide each estimate by its standard error. The test rejects if the
            result is above 1.96 or below −1.96. The size of the estimate alone does not
            decide, because it depends on the units.""",
    )


@question(lesson=3, minutes=6)
def read_a_quadratic_term(rng):
    study, size = pick(rng, STUDIES), int(rng.integers(300, 900))
    (success, sign), (low, high) = _coding(rng, study), study.span
    b0, b1, b2 = _parabola(rng, study, sign)
    turn, start = -b1 / (2 * b2), int(pick(rng, range(low, high - 5, 5)))
    end = start + 10
    change = b1 * 10 + b2 * (end**2 - start**2)
    require(abs(change) > 0.2)
    asked, near = pick(rng, study.outcomes), round(turn + pick(rng, [-6, 6]))
    flip = 1 if asked == success else -1
    right, wrong = ["rises", "falls"][:: 1 if flip * (b1 + 2 * b2 * near) > 0 else -1]

    yield f"""{_introduction(study, size, success)} The covariate $x$ is `{study.name}`,
        which runs from {low} to {high} {study.unit}. The fitted model is"""
    yield rf"$$\operatorname{{logit}} p = {line({'': b0, 'x': b1, 'x^2': b2}, 4)} .$$"
    yield number(
        "At what value of $x$ does the fitted curve turn?",
        turn,
        digits=1,
        points=1,
        lines=2,
        solution=rf"""The parabola turns at $-\beta_1 / (2 \beta_2) = {num(-b1, 3)} /
            ({num(2 * b2, 4)}) = {num(turn, 1)}$.""",
        mistakes=[
            (2 * turn, "That leaves out the 2."),
            (-turn, "That loses a minus sign."),
        ],
    )
    yield choice(
        f"""As $x$ increases from {near} to {near + 1}, what happens to the fitted
        probability that a {study.one} {asked}?""",
        f"It {right}.",
        [(f"It {wrong}.", "That happens on the other side of the turning point.")],
        points=1,
        solution=f"""The coefficient of $x^2$ is {"negative" if b2 < 0 else "positive"}, so
            the probability of a 1 is {"highest" if b2 < 0 else "lowest"} at the turning
            point, $x = {num(turn, 1)}$. This step is {"before" if near < turn else "after"}
            that point, and this outcome is coded {int(flip > 0)}. So it {right}.""",
    )
    yield number(
        f"""By what factor are the odds of a 1 multiplied when $x$ goes from {start}
        to {end}?""",
        np.exp(change),
        digits=2,
        tolerance=0.025 * np.exp(change),
        points=2,
        solution=rf"""Both terms change. The log-odds change by ${num(b1, 3)} \times 10
            {b2:+.4f} \times ({end}^2 - {start}^2) = {num(change, 3)}$. The odds are
            multiplied by $e^{{{num(change, 3)}}} = {num(np.exp(change))}$.""",
        mistakes=[
            (np.exp(10 * b1), "That leaves out the square."),
            (
                np.exp(10 * b1 + 100 * b2),
                "Subtract the squares. Do not square the step.",
            ),
            (change, "That is the change in the log-odds."),
        ],
    )


@question(lesson=3, minutes=4)
def choose_a_model_by_aic(rng):
    study, size = pick(rng, STUDIES), int(rng.integers(150, 400))
    x, u, v = (f"`{name}`" for name in [study.name, *(o[0] for o in study.others[1:])])
    edf, best = between(rng, 4.2, 5.4, 1), int(rng.integers(4))
    models = [
        x,
        f"{x}, {u}, {v}",
        f"{x}, its square, {u}, {v}, {u} × {v}",
        f"a smooth term in {x} with {edf} edf, {u}, {v}, {u} × {v}",
    ]
    counts, log_l = np.array([2, 4, 6, 4 + edf]), [-size * rng.uniform(0.5, 0.62)]
    for j, extra in enumerate(np.diff(counts), start=1):
        gain = (
            extra + rng.uniform(1.3, 4) if j <= best else rng.uniform(0.2, extra - 1.3)
        )
        log_l.append(log_l[-1] + gain)
    log_l = np.round(log_l, 1)
    aic, i = -2 * log_l + 2 * counts, pick(rng, [1, 2, 3])

    yield f"""{_introduction(study, size, _coding(rng, study)[0])} Four logit models are
        fitted to the same rows. Every covariate is a number. The sign × marks an
        interaction, and edf means effective degrees of freedom."""
    yield table(
        ["Model, and its terms besides the intercept", r"$\log L$"],
        [[f"Model {j + 1}: {models[j]}", num(log_l[j], 1)] for j in range(4)],
    )
    yield number(
        f"What is the AIC of model {i + 1}?",
        aic[i],
        digits=1,
        tolerance=0.1,
        points=1,
        lines=2,
        solution=rf"""With the intercept, it has {counts[i]:g} parameters. Its AIC is $-2
            \times ({num(log_l[i], 1)}) + 2 \times {counts[i]:g} = {num(aic[i], 1)}$.""",
        mistakes=[
            (aic[i] - 2, "That does not count the intercept."),
            (aic[i] - counts[i], "That adds 1 for each parameter, and not 2."),
            (aic[i] + log_l[i], "That does not double the log-likelihood."),
        ],
    )
    whys = [
        f"Its AIC is {num(aic[j], 1)}. It is simpler, but its fit is much worse."
        if j < best
        else f"Its AIC is {num(aic[j], 1)}. It gains too little for its extra parameters."
        for j in range(4)
    ]
    yield choice(
        "According to the AIC, which model should predict new data best?",
        f"Model {best + 1}",
        [(f"Model {j + 1}", whys[j]) for j in range(4) if j != best],
        points=2,
        lines=3,
        solution=f"""The models have 2, 4, 6 and {counts[3]:g} parameters. Their AICs are
            {", ".join(num(a, 1) for a in aic)}. The lowest is that of model {best + 1}.""",
    )


#: An event, and two covariates with their units and ranges. Either can have a best value.
SMOOTHS = [
    (
        "a fish egg hatches",
        ("temperature", "°C", 6, 18),
        ("salt", "g per litre", 5, 35),
    ),
    (
        "a loaf passes a taste test",
        ("time", "minutes", 25, 55),
        ("heat", "°C", 180, 240),
    ),
    (
        "a certain plant grows at a site",
        ("altitude", "m", 200, 1400),
        ("rain", "cm", 60, 180),
    ),
]


@question(lesson=3, minutes=3)
def formula_from_smooth_terms(rng):
    event, *covariates = pick(rng, SMOOTHS)
    bent = tuple(pick(rng, [True, False]) for _ in covariates)
    t, curves = np.linspace(-1, 1, 61), []
    for is_bent in bent:
        hill = -rng.uniform(2, 3) * (t - rng.uniform(-0.2, 0.2)) ** 2
        curve = hill if is_bent else pick(rng, [1, -1]) * rng.uniform(0.8, 1.6) * t
        curves.append(curve - curve.mean())
    alphas = rng.permutation([pick(rng, [10, 50]), pick(rng, [1000, 5000])])
    stiff = int(alphas.argmax()) + 1

    def draw(axes):
        for j, (name, unit, low, high) in enumerate(covariates):
            x = np.linspace(low, high, len(t))
            band = 0.3 + 0.4 * t**4 if bent[j] else 0.5 * abs(t)
            axes[j].fill_between(x, curves[j] - band, curves[j] + band, color="0.85")
            axes[j].plot(x, curves[j])
            axes[j].set(xlabel=f"{name} ({unit})", ylim=(-3.8, 2.4))
            axes[j].set_ylabel("Contribution to the log-odds")

    yield f"""A generalised additive model (GAM) describes the probability that {event}.
        The figure shows its two smooth terms, with bands of two standard errors."""
    panels = " ".join(
        f"At five evenly spaced values of {name}, from {low} to {high}, the term is "
        f"{', '.join(num(y, 1) for y in curve[::15])}."
        for (name, _, low, high), curve in zip(covariates, curves, strict=True)
    )
    yield figure(draw, panels=2, alt=f"Two panels, with narrow bands. {panels}")
    u, v = (f"`{name}`" for name, *_ in covariates)
    form = {True: "a quadratic", False: "a straight line"}
    models = {
        (i, j): f"{form[i].capitalize()} in {u}, and {form[j]} in {v}"
        for i in form
        for j in form
    }
    whys = [
        f"The term in {name} rises and then falls, which a straight line cannot do."
        if is_bent
        else f"The term in {name} is straight, so it needs no square."
        for name, is_bent in zip([u, v], bent, strict=True)
    ]
    yield choice(
        "Which is the simplest model for the log-odds that can follow both terms?",
        models.pop(bent),
        [
            (text, whys[1] if i == bent[0] else whys[0])
            for (i, _), text in models.items()
        ],
        points=1,
        solution=f"""{" ".join(whys)} So use {form[bent[0]]} in {u}, and
            {form[bent[1]]} in {v}.""",
    )
    claims = [
        ("has more effective degrees of freedom", False, "A penalty lowers the edf."),
        (
            "has the higher log-likelihood",
            False,
            "A freer curve follows the data better.",
        ),
        ("has the term that bends less", True, "The penalty is a cost for bending."),
        (
            "is in more danger of overfitting",
            False,
            "A freer curve follows more noise.",
        ),
    ]
    named = [pick(rng, [1, 2]) for _ in claims]
    yield several(
        rf"""In another study, a GAM with one smooth term is fitted twice. The penalty is
        $\alpha = {alphas[0]}$ in fit 1, and $\alpha = {alphas[1]}$ in fit 2. Which
        statements are true?""",
        [
            (f"Fit {j} {claim}.", (j == stiff) == of_stiff, why)
            for j, (claim, of_stiff, why) in zip(named, claims, strict=True)
        ],
        points=1,
        solution=f"""Fit {stiff} has the larger penalty. So its curve is straighter, has
            fewer effective degrees of freedom, and follows the data less closely.""",
    )


@question(lesson=3, minutes=4)
def events_per_variable_and_residual(rng):
    study, size = pick(rng, STUDIES), int(rng.integers(120, 400))
    success, sign = _coding(rng, study)
    rare, levels = int(size * rng.uniform(0.18, 0.35)), pick(rng, [3, 4, 5])
    ones, k = size - rare if sign > 0 else rare, levels + 2
    y, p = pick(rng, [0, 1]), between(rng, 0.1, 0.9, 2)
    chance, side = (p, 1) if y else (1 - p, -1)
    share = -2 * np.log(chance)
    residual = side * np.sqrt(share)

    yield f"""{_introduction(study, size, success)} It is 1 for {ones} of them. A logit
        model has an intercept, `{study.name}`, its square, the numeric covariate
        `{study.others[1][0]}`, and the factor `region`, with {levels} levels."""
    yield number(
        "How many events per variable does this model have?",
        rare / k,
        digits=1,
        tolerance=0.1,
        points=1,
        lines=2,
        solution=f"""The rarer outcome occurs {rare} times. Besides the intercept there are
            {k} coefficients: 2 for `{study.name}`, 1 for `{study.others[1][0]}` and
            {levels - 1} for `region`. A rough rule asks for at least 10 events per
            variable, and this model has ${rare} / {k} = {num(rare / k, 1)}$.""",
        mistakes=[
            ((size - rare) / k, "That counts the more common outcome."),
            (
                rare / (k + 1),
                "Do not count the intercept, or the baseline of the factor.",
            ),
            (rare / 4, f"The factor has {levels - 1} coefficients, and not one."),
        ],
    )
    yield number(
        rf"""One {study.one} {study.outcomes[(y == 1) != (sign > 0)]}. The model gave this
        {study.one} a probability of {num(p)} for a response of 1. A row adds $-2 \log q$
        to the deviance, where $q$ is the fitted probability of the outcome that happened.
        What is the deviance residual of this row, with its sign?""",
        residual,
        digits=2,
        points=2,
        solution=rf"""The response is {y}, so $q = {num(chance)}$, and the row adds $-2 \log
            {num(chance)} = {num(share, 3)}$. Take the square root, with a
            {"plus" if y else "minus"} sign for a response of {y}: {num(residual)}.""",
        mistakes=[
            (-residual, "The sign is plus for a response of 1, and minus for 0."),
            (side * share, "That leaves out the square root."),
            (
                side * np.sqrt(-2 * np.log(1 - chance)),
                "That takes the wrong outcome for $q$.",
            ),
        ],
    )


@question(lesson=3, minutes=3)
def flaw_in_a_report_of_a_model(rng):
    study, size = pick(rng, STUDIES), int(rng.integers(250, 500))
    (success, sign), (low, high) = _coding(rng, study), study.span
    _, b1, b2 = _parabola(rng, study, sign)
    x, other, centre = (
        f"`{study.name}`",
        f"`{study.others[1][0]}`",
        round(-b1 / (2 * b2)),
    )
    p_value = num(2 * ndtr(-rng.uniform(0.2, 1)))
    lost, aic = int(size * rng.uniform(0.15, 0.25)), size * rng.uniform(1.05, 1.25)
    tried, best = int(rng.integers(6, 11)), pick(rng, [0.02, 0.03, 0.04])
    # Each has some facts, a false conclusion, why it does not follow, and what to do.
    flaws = [
        (
            f"The model has {x} and its square, with coefficients {num(b1, 3)} and "
            f"{num(b2, 4)}.",
            f"So each extra unit of {x} multiplies the odds by {num(np.exp(b1))}.",
            f"the square changes too, so no single odds ratio holds for all values of {x}",
            "use both terms to compare chosen values, or report fitted probabilities",
        ),
        (
            f"We fitted a straight line in {x}, and tried no other shape. Its Wald test "
            f"gives a p-value of {p_value}.",
            f"So {x} has no effect.",
            "a small slope does not show that there is no effect (a rise and a fall can "
            "cancel, or the estimate may be imprecise)",
            "check the shape (a plot, a smooth term or a square), or give the interval",
        ),
        (
            f"The model has {x} − {centre} and its square. The p-value is {p_value} for "
            "the linear term, and below 0.01 for the square.",
            "So the linear term should be dropped, wherever we put the origin.",
            f"the linear term is only the slope at {centre}, so its test depends on the "
            "origin",
            "keep the linear term for as long as the square is in the model",
        ),
        (
            f"The model with {x} has an AIC of {num(aic, 1)}. We added {other}, which is "
            f"missing in {lost} rows. The AIC fell to {num(aic * (1 - lost / size), 1)}.",
            f"So {other} improves the model.",
            "the incomplete rows were dropped, so the two AICs are for different data",
            "fit both models to the same rows, and then compare them",
        ),
        (
            f"We tried {tried} extra terms, one at a time. The best was the square of {x}, "
            f"with a p-value of {best}.",
            "So this square is significant at the 5% level.",
            "the smallest of several p-values is often below 0.05 by chance alone",
            f"multiply the p-value by {tried}, which gives {num(tried * best)}, or test "
            "the square on new data",
        ),
    ]
    facts, conclusion, wrong, remedy = pick(rng, flaws)

    yield f"""{_introduction(study, size, success)} The covariate {x} runs from {low} to
        {high} {study.unit}. Here is part of a report on a logistic regression."""
    yield f"> {facts} {conclusion}"
    yield written(
        """In two sentences, say why the report's conclusion does not follow, and what the
        analyst should do instead.""",
        f"The conclusion does not follow, because {wrong}. The analyst should {remedy}.",
        rubric={
            f"Says, in any words, that {wrong}": 1,
            f"Gives a sound remedy, such as: {remedy}": 1,
        },
    )
