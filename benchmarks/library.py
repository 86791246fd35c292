"""Time every public function beside its R counterpart. Run by `make bench`.

Each side gets the same table, and a fit that is already made where it needs one. Ours
is the median of three runs, and R's is one run, or the median of three under a second.
Give names to time only those, as in `python benchmarks/library.py impute firth`.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit
from statsmodels.miscmodels.ordinal_model import OrderedModel
from threadpoolctl import threadpool_limits

import course_lib as cl
from course_lib import spline

SIZES = [500, 50_000]
TERMS = "arm + site + age + np.log(marker) + score"
NUMBERS = ["age", "marker", "score"]
CURVED = "y ~ arm * score + site + spline(age) + np.log(marker)"


def simulate(rows: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A complete table, and a copy with a fifth of three columns missing."""
    rng = np.random.default_rng(rows)
    data = pd.DataFrame(
        {
            "arm": rng.integers(2, size=rows),
            "site": rng.choice([*"abcd"], rows),
            "age": rng.normal(60, 10, rows).round(),
            "marker": rng.lognormal(0, 1, rows),
            "score": rng.normal(size=rows),
            "cluster": np.arange(rows) // 10,
            "stratum": np.arange(rows) // 100,
            "weight": rng.uniform(1, 9, rows),
        }
    )
    eta = data.eval("0.5 * arm + (age - 60) / 30 + 0.3 * log(marker) + 0.4 * score - 1")
    latent = eta + rng.normal(0, 0.7, rows)[data["cluster"]] + rng.logistic(size=rows)
    data["y"], data["grade"] = 1 * (latent > 0), np.digitize(latent, [-1.5, 0, 1])
    gappy = data[["y", "arm", "site", *NUMBERS]].copy()
    for name in ["site", "age", "marker"]:
        gappy[name] = gappy[name].mask(rng.random(rows) < expit(data["y"] / 2 - 1.6))
    return data, gappy


def calls(data: pd.DataFrame, gappy: pd.DataFrame) -> dict[str, Callable[[], Any]]:
    """By the names that library.R uses."""
    formula, new = f"y ~ {TERMS}", data[:100]
    fit = smf.glm(formula, data, family=sm.families.Binomial()).fit()
    smaller = smf.glm("y ~ arm", data, family=sm.families.Binomial()).fit()
    classes = smf.mnlogit(f"grade ~ {TERMS}", data).fit(disp=False)
    ordered = OrderedModel.from_formula(f"grade ~ {TERMS}", data, distr="logit")
    ordered = ordered.fit(method="bfgs", gtol=1e-7, disp=False)
    counts, refitter = cl.group(data, "y", ["arm", "site", "age"]), cl.Refitter(classes)
    design = {"weights": "weight", "strata": "stratum", "clusters": "cluster"}
    weighted, ratios = cl.survey(formula, data, **design), cl.odds_ratios(fit)
    return {
        "anova": lambda: cl.anova(smaller, fit),
        "bootstrap_band": lambda: cl.bootstrap_band(fit, new, draws=100, quiet=True),
        "delta_band": lambda: cl.delta_band(fit, new),
        "delta_method": lambda: cl.delta_method(np.exp, fit.params, fit.cov_params()),
        "empirical_logit": lambda: cl.empirical_logit(data["y"], 1),
        "firth": lambda: cl.firth(formula, data),
        "goodness_of_fit": lambda: cl.goodness_of_fit(fit),
        "group": lambda: cl.group(data, "y", ["arm", "site", "age"]),
        "impute": lambda: cl.impute(gappy, 20, rng=1),
        "impute, with a formula": lambda: cl.impute(gappy, 20, formula=CURVED, rng=1),
        "is_separated": lambda: cl.is_separated(fit),
        "odds_ratios": lambda: cl.odds_ratios(fit),
        "pool": lambda: cl.pool([ratios] * 20),
        "profile_ci": lambda: cl.profile_ci(fit),
        "random_intercept": lambda: cl.random_intercept(fit, "cluster"),
        "reduced_rank_lda": lambda: cl.reduced_rank_lda(
            data[NUMBERS], data["grade"], 2
        ),
        "Refitter": lambda: refitter(data["grade"]),
        "spline": lambda: spline(data["age"], [45, 55, 65, 75]),
        "standardise": lambda: cl.standardise(fit, "arm", [0, 1]),
        "standardise, multinomial": lambda: cl.standardise(
            classes, "arm", [0, 1], outcome=3
        ),
        "standardise, ordered": lambda: cl.standardise(
            ordered, "arm", [0, 1], outcome=3
        ),
        "standardise, survey": lambda: cl.standardise(weighted, "arm", [0, 1]),
        "survey": lambda: cl.survey(formula, data, **design),
        "ungroup": lambda: cl.ungroup(counts),
    }


def seconds_for(call: Callable[[], Any]) -> float:
    runs = []
    for _ in range(3):
        began = time.process_time()
        call()
        runs.append(time.process_time() - began)
    return median(runs)


def r_seconds(
    data: pd.DataFrame, gappy: pd.DataFrame, names: list[str]
) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(Path(folder, "data.csv"), index=False)
        gappy.to_csv(Path(folder, "gappy.csv"), index=False)
        script = Path(__file__).with_suffix(".R")
        subprocess.run(["Rscript", script, *names], cwd=folder, check=True)
        return pd.read_csv(Path(folder, "times.csv"), index_col=0)


if __name__ == "__main__":
    for rows in SIZES:
        data, gappy = simulate(rows)
        with threadpool_limits(1):
            every = calls(data, gappy)
            names = [name for name in every if name.split(",")[0] in sys.argv[1:]]
            names = names or list(every)
            table = pd.DataFrame({"ours": {n: seconds_for(every[n]) for n in names}})
        if shutil.which("Rscript"):
            table = table.join(r_seconds(data, gappy, names))
            table["speed-up"] = table["R"] / table["ours"]
        else:
            print("R is not installed, so its times are left out.")
        print(f"\n{rows} rows, seconds of CPU time\n{table.round(3).to_string()}")
