# `survey` against svyglm. A stratum with one cluster is compared with the overall mean.
suppressMessages(library(survey))
kept <- options(survey.lonely.psu = "adjust")
nhanes <- course_data("nhanes")
design_of <- function(rows, ids = ~SDMVPSU, strata = ~SDMVSTRA) {
  svydesign(ids = ids, strata = strata, weights = ~WTMEC2YR, nest = TRUE, data = rows)
}
fit_to <- function(design, formula = HI_CHOL ~ agecat + factor(race) + RIAGENDR) {
  svyglm(formula, design, family = quasibinomial, epsilon = 1e-14, maxit = 100)
}
call_of <- function(options = "strata='SDMVSTRA', clusters='SDMVPSU'", table = "load('nhanes')",
                    formula = "HI_CHOL ~ agecat + C(race) + RIAGENDR") {
  sprintf("survey('%s', %s, weights='WTMEC2YR', %s)", formula, table, options)
}
expect_survey <- function(python, fit) {
  expect(sprintf("[*(f := %s).params, *f.bse, f.df]", python), c(coef(fit), SE(fit), fit$df.residual))
}

design <- design_of(nhanes)
fit <- fit_to(design)
expect_survey(call_of(), fit)
expect_survey(call_of("strata='SDMVSTRA'"), fit_to(design_of(nhanes, ids = ~1)))
expect_survey(call_of("clusters='SDMVSTRA'"), fit_to(design_of(nhanes, ~SDMVSTRA, NULL)))
expect_survey(call_of(""), fit_to(design_of(nhanes, ~1, NULL)))

# A subgroup that some clusters lack, and a stratum that was left with one cluster.
expect_survey(
  call_of("strata='SDMVSTRA', clusters='SDMVPSU', subgroup=d.race.eq(4) & d.agecat.eq('(59,Inf]')",
          "(d := load('nhanes'))", "HI_CHOL ~ RIAGENDR"),
  fit_to(subset(design, race == 4 & agecat == "(59,Inf]"), HI_CHOL ~ RIAGENDR))
expect_survey(call_of(table = "load('nhanes').query('SDMVSTRA != 75 or SDMVPSU == 1')"),
              fit_to(design_of(subset(nhanes, SDMVSTRA != 75 | SDMVPSU == 1))))

# Reports use t on the fit's degrees of freedom.
expect(sprintf("odds_ratios(%s).dropna()[['estimate', 'lower', 'upper']]", call_of()),
       exp(cbind(coef(fit), confint(fit)))[-1, ])
at <- predict(fit, data.frame(agecat = "(39,59]", race = 2, RIAGENDR = 1:2))
half <- qt(0.975, fit$df.residual) * SE(at)
expect(sprintf("delta_band(%s, {'agecat': '(39,59]', 'race': 2, 'RIAGENDR': [1, 2]})", call_of()),
       cbind(plogis(coef(at)), dlogis(coef(at)) * SE(at), plogis(coef(at) - half), plogis(coef(at) + half)))
prevalence <- svyciprop(~HI_CHOL, design, na.rm = TRUE)
expect(sprintf("delta_band(%s, {})", call_of(formula = "HI_CHOL ~ 1")),
       c(prevalence, SE(prevalence), confint(prevalence)), rtol = 1e-5)

# Standardised prevalences allow for the design twice: in the coefficients, and in the mean.
recorded <- subset(design, !is.na(HI_CHOL))
adjusted <- svyglm(HI_CHOL ~ agecat + factor(race), recorded, family = quasibinomial,
                   epsilon = 1e-14, maxit = 100)
means <- svypredmeans(adjusted, ~factor(RIAGENDR))
gap <- svycontrast(means, c(-1, 1))
expect(sprintf("np.vstack([(s := standardise(%s, 'RIAGENDR', [1, 2])).table, s.difference])[:, :2]", call_of()),
       cbind(c(coef(means), coef(gap)), c(SE(means), SE(gap))))
options(kept)
detach("package:survey")
