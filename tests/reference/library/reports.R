# From a fit to a report. R's side is built from model.matrix and numerical derivatives.
z <- qnorm(0.975)

# The table, the differences and the ratios, for means(theta) with covariance V. The
# sampling of the rows adds an error to each mean, which we treat as a further parameter.
expect_standardised <- function(python, means, theta, V, link = qlogis, back = plogis, ...) {
  if (!is.null(sampling <- attr(means, "sampling"))) {
    own <- seq_along(theta)
    V <- as.matrix(Matrix::bdiag(V, sampling(theta)))
    theta <- c(theta, rep(0, nrow(V) - length(theta)))
    means <- local({ f <- means; function(t) f(t[own]) + t[-own] })
  }
  block <- function(g, to, from) {
    se <- function(f) sqrt(diag((J <- numDeriv::jacobian(f, theta)) %*% V %*% t(J)))
    half <- z * se(function(b) to(g(b)))
    cbind(g(theta), se(g), from(to(g(theta)) - half), from(to(g(theta)) + half))
  }
  all <- rbind(block(means, link, back),
               block(function(b) means(b)[-1] - means(b)[1], identity, identity),
               block(function(b) means(b)[-1] / means(b)[1], log, exp))
  expect(sprintf("np.vstack([(s := %s).table, s.difference, s.ratio])", python), all, ...)
}

# The weighted mean prediction at each value, as a function of the coefficients. `drawn`
# is each row's cluster, or "trials" if those were drawn one by one, or NULL for no sample.
means_of <- function(fit, rows, column, values, w = rep(1, nrow(rows)), inverse = plogis,
                     drawn = seq_len(nrow(rows))) {
  right <- delete.response(terms(fit))
  designs <- lapply(values, function(v) {
    rows[[column]] <- v
    model.matrix(right, model.frame(right, rows, xlev = fit$xlevels))
  })
  each_row <- function(b) sapply(designs, function(X) inverse(X %*% b))
  averaged(each_row, w, drawn)
}

averaged <- function(each_row, w, drawn) {
  sampling <- function(b) {
    if (identical(drawn, "trials")) return(cov(each_row(b)[rep(seq_along(w), w), ]) / sum(w))
    design <- survey::svydesign(ids = ~drawn, weights = ~w, data = data.frame(drawn, w))
    vcov(survey::svymean(each_row(b), design))
  }
  structure(function(b) colSums(w * each_row(b)) / sum(w), sampling = if (!is.null(drawn)) sampling)
}

expect_ratios <- function(python, b, V, ...) {
  se <- sqrt(diag(V))
  expect(sprintf("odds_ratios(%s).dropna()", python),
         cbind(exp(b), exp(b) * se, exp(b - z * se), exp(b + z * se)), ...)
}

# Rows with a missing age are left out of the fit, and so of the average.
people <- transform(course_data("titanic_passengers"), survived = 1 * (survived == "yes"),
                    pclass = as.integer(substr(passengerClass, 1, 1)))
known <- people[!is.na(people$age), ]
fit <- converged_glm(survived ~ sex * factor(pclass) + age, people)
python <- "smf.logit('survived ~ sex * C(pclass) + age', people).fit(disp=0)"
expect_standardised(sprintf("standardise(%s, 'pclass', [1, 2, 3])", python),
                    means_of(fit, known, "pclass", 1:3), coef(fit), vcov(fit))
expect_standardised(
  sprintf("standardise(%s, 'age', [10, 40], people.query('pclass == 3'))", python),
  means_of(fit, people[people$pclass == 3, ], "age", c(10, 40), drawn = NULL), coef(fit), vcov(fit))
order <- c(2:4, 6:7, 5)  # patsy puts the numeric terms last
expect_ratios(python, coef(fit)[order], vcov(fit)[order, order])

# A spline, with missing values. ns() has other columns, and gives the same curve.
for (count in 3:5) {
  outer <- if (count == 3) 0.1 else 0.05
  k <- quantile(known$age, seq(outer, 1 - outer, length.out = count))
  fit <- converged_glm(survived ~ sex + splines::ns(age, knots = k[2:(count - 1)],
                                                    Boundary.knots = range(k)), known)
  python <- sprintf("smf.logit('survived ~ sex + spline(age, knots=%d)', people).fit(disp=0)", count)
  expect_standardised(sprintf("standardise(%s, 'age', [1, 25, 75])", python),
                      means_of(fit, known, "age", c(1, 25, 75)), coef(fit), vcov(fit))
}

# Grouped rows count by their trials, with any link, and with a dispersion.
cbpp <- course_data("cbpp")
herds <- "'incidence + I(size - incidence) ~ C(period)'"
admissions <- course_data("admissions")
wide <- reshape(admissions, direction = "wide", idvar = c("Gender", "Dept"), timevar = "Admit")
wide <- setNames(wide, c("Gender", "Dept", "yes", "no"))
table <- "load('admissions').pivot(index=['Gender', 'Dept'], columns='Admit', values='Freq').reset_index()"
for (family in list(binomial(), binomial("cloglog"), quasibinomial())) {
  fit <- converged_glm(cbind(yes, no) ~ Gender + Dept, wide, family)
  python <- sprintf(
    "smf.glm('Admitted + Rejected ~ Gender + Dept', %s, family=sm.families.Binomial(sm.families.links.%s())).fit(tol=1e-13, scale=%.12g)",
    table, if (family$link == "logit") "Logit" else "CLogLog", summary(fit)$dispersion)
  expect_standardised(sprintf("standardise(%s, 'Gender', ['Male', 'Female'])", python),
                      means_of(fit, wide, "Gender", c("Male", "Female"), wide$yes + wide$no, family$linkinv,
                               drawn = if (family$family == "binomial") "trials"),
                      coef(fit), vcov(fit))
  b <- coef(fit)[-1]
  expect_ratios(python, b, vcov(fit)[names(b), names(b)])
}

# Rates count by their exposure. These rows are the cells of a table, and not a sample.
insurance <- course_data("insurance")
fit <- converged_glm(Claims ~ factor(District) + Age + offset(log(Holders)), insurance, poisson)
python <- "smf.poisson('Claims ~ C(District) + Age', (d := load('insurance')), exposure=d.Holders).fit(disp=0)"
expect_standardised(sprintf("standardise(%s, 'District', [1, 4])", python),
                    means_of(fit, insurance, "District", c(1, 4), insurance$Holders, exp, drawn = NULL),
                    coef(fit), vcov(fit), log, exp)

quine <- course_data("quine")
fit <- MASS::glm.nb(Days ~ Eth + Sex, quine, control = glm.control(1e-12, 100))
python <- sprintf("smf.glm('Days ~ Eth + Sex', load('quine'), family=sm.families.NegativeBinomial(alpha=%.12g)).fit(tol=1e-13)", 1 / fit$theta)
rates <- means_of(fit, quine, "Eth", c("A", "N"), inverse = exp)
expect_standardised(sprintf("standardise(%s, 'Eth', ['A', 'N'])", python), rates, coef(fit), vcov(fit), log, exp)
# smf.negativebinomial takes the observed information, with alpha estimated too.
X <- model.matrix(fit)
loglik <- function(t) sum(dnbinom(quine$Days, 1 / t[4], mu = exp(X %*% t[1:3]), log = TRUE))
V <- solve(-numDeriv::hessian(loglik, c(coef(fit), 1 / fit$theta)))[1:3, 1:3]
python <- "smf.negativebinomial('Days ~ Eth + Sex', load('quine')).fit(method='newton', disp=0)"
expect_standardised(sprintf("standardise(%s, 'Eth', ['A', 'N'])", python), rates, coef(fit), V, log, exp)
expect_ratios(python, coef(fit)[-1], V[-1, -1])

# Firth, with the intercept refitted (FLIC): the log-odds at the weighted mean covariates.
patients <- course_data("endometrial")
fit <- glm(HG ~ NV + PI + EH, binomial, patients, method = brglm2::brglmFit, epsilon = 1e-12, maxit = 500)
python <- "firth('HG ~ NV + PI + EH', load('endometrial'))"
slopes <- model.matrix(fit)[, -1] %*% coef(fit)[-1]
level <- converged_glm(HG ~ offset(slopes), cbind(patients, slopes))
centre <- apply(model.matrix(fit)[, -1], 2, weighted.mean, level$weights)
to_flic <- rbind(c(1, -centre), cbind(0, diag(3)))
flic <- c(coef(level), coef(fit)[-1])
V <- to_flic %*% as.matrix(Matrix::bdiag(vcov(level), vcov(fit)[-1, -1])) %*% t(to_flic)
expect_standardised(sprintf("standardise(%s, 'NV', [0, 1])", python),
                    means_of(fit, patients, "NV", 0:1), flic, V)
expect(paste0(python, ".predict()"), fitted(level))
expect_band <- function(python, X, b, V, ...) {
  eta <- X %*% b
  se <- sqrt(diag(X %*% V %*% t(X)))
  expect(python, cbind(plogis(eta), dlogis(eta) * se, plogis(eta - z * se), plogis(eta + z * se)), ...)
}
expect_band(sprintf("delta_band(%s, {'NV': [0, 1], 'PI': 16, 'EH': 1.6})", python),
            cbind(1, 0:1, 16, 1.6), flic, V)

# A GEE for counts of successes, one row for each animal.
animals <- with(cbpp, data.frame(herd = rep(herd, size), period = rep(period, size),
                                 y = unlist(Map(function(r, n) 1 * (seq(n) <= r), incidence, size))))
fit <- geepack::geeglm(y ~ factor(period), binomial, animals, id = herd,
                       control = geepack::geese.control(epsilon = 1e-12))
python <- "smf.gee('y ~ C(period)', 'herd', ungroup(cbpp, r='incidence', n='size'), family=sm.families.Binomial()).fit()"
expect_standardised(sprintf("standardise(%s, 'period', [1, 3])", python),
                    means_of(fit, animals, "period", c(1, 3)), coef(fit), vcov(fit))
expect_band(sprintf("delta_band(%s, {'period': [1, 2, 3, 4]})", python),
            cbind(1, diag(4)[, -1]), coef(fit), vcov(fit))
expect_ratios(python, coef(fit)[-1], vcov(fit)[-1, -1])
# The same from a plain fit with a sandwich, which does count the trials.
expect_standardised(
  sprintf("standardise(smf.glm(%s, cbpp, family=sm.families.Binomial()).fit(tol=1e-13, cov_type='cluster', cov_kwds={'groups': cbpp.herd, 'use_correction': False}), 'period', [1, 3])", herds),
  means_of(fit, animals, "period", c(1, 3)), coef(fit), vcov(fit))

# With another covariate, the rows' sampling counts by cluster.
visits <- course_data("wheeze")
fit <- geepack::geeglm(wheeze ~ smoke + age, binomial, visits, id = child,
                       control = geepack::geese.control(epsilon = 1e-12))
expect_standardised(
  "standardise(smf.gee('wheeze ~ smoke + age', 'child', load('wheeze'), family=sm.families.Binomial()).fit(), 'age', [7, 10])",
  means_of(fit, visits, "age", c(7, 10), drawn = visits$child), coef(fit), vcov(fit))

# Random intercepts. Both sides take the covariance from finite differences.
control <- lme4::glmerControl("bobyqa", tolPwrss = 1e-13, optCtrl = list(rhoend = 1e-9))
mixed <- function(formula, data, ...) lme4::glmer(formula, data, ..., nAGQ = 25, control = control)
over_herds <- function(inverse) function(t) sapply(c(t[2], t[2] + t[4]), function(eta)
  integrate(function(u) inverse(eta + t[1] * u) * dnorm(u), -12, 12, rel.tol = 1e-12)$value)
parameters <- function(fit) c(lme4::getME(fit, "theta"), lme4::fixef(fit))
covariance <- function(fit) 2 * solve(fit@optinfo$derivs$Hessian)
larger <- mixed(cbind(incidence, size - incidence) ~ factor(period) + (1 | herd), cbpp, binomial)
python <- sprintf("random_intercept(glm(%s, cbpp), 'herd')", herds)
expect_standardised(sprintf("standardise(%s, 'period', [1, 3])", python), over_herds(plogis),
                    parameters(larger), covariance(larger), rtol = 1e-4)
expect_ratios(python, lme4::fixef(larger)[-1], covariance(larger)[-(1:2), -(1:2)], rtol = 1e-4)
smaller <- mixed(cbind(incidence, size - incidence) ~ period + (1 | herd), cbpp, binomial)
test <- anova(smaller, larger)
expect(sprintf("anova(%s, random_intercept(glm('incidence + I(size - incidence) ~ period', cbpp), 'herd')).iloc[1]", python),
       c(df.residual(larger), -2 * logLik(larger), test$Df[2], test$Chisq[2], test$`Pr(>Chisq)`[2]), rtol = 1e-4)
fit <- mixed(incidence ~ factor(period) + offset(log(size)) + (1 | herd), cbpp, poisson)
expect_standardised(
  "standardise(random_intercept(smf.poisson('incidence ~ C(period)', cbpp, exposure=cbpp['size']).fit(disp=0), 'herd'), 'period', [1, 3])",
  over_herds(exp), parameters(fit), covariance(fit), log, exp, rtol = 1e-4)

# Conditional, ordinal and multinomial fits. statsmodels differences the first two's scores.
library(survival)
fit <- clogit(case ~ spontaneous + induced + strata(stratum), course_data("infert"))
expect_ratios("ConditionalLogit.from_formula('case ~ 0 + spontaneous + induced', load('infert'), groups='stratum').fit(method='newton')",
              coef(fit), vcov(fit), rtol = 1e-4)
voters <- course_data("anes96")
fit <- MASS::polr(factor(PID) ~ factor(vote) + selfLR, voters, Hess = TRUE, control = list(reltol = 1e-15))
expect_ratios("OrderedModel.from_formula('PID ~ C(vote) + selfLR', load('anes96'), distr='logit').fit(method='newton', disp=0)",
              coef(fit), vcov(fit)[1:2, 1:2], rtol = 1e-4)
fit <- nnet::multinom(factor(PID) ~ selfLR, voters, trace = FALSE, reltol = 1e-15, maxit = 1000)
slopes <- seq(2, 12, 2)
expect_ratios("smf.mnlogit('PID ~ selfLR', load('anes96')).fit(disp=0)",
              coef(fit)[, 2], vcov(fit)[slopes, slopes], rtol = 1e-5)

# The probability of a class. Each model's own likelihood gives its covariance.
rows_at <- function(v) cbind(voters$vote, v)
ordered <- function(t, X, cdf) {
  below <- cbind(0, cdf(outer(-drop(X %*% t[1:2]), t[-(1:2)], "+")), 1)
  below[, -1] - below[, -8]
}
multinomial <- function(t, X, cdf) prop.table(exp(cbind(0, cbind(1, X) %*% matrix(t, 3))), 1)
start <- function(method) with(MASS::polr(factor(PID) ~ vote + selfLR, voters, method = method,
                                          control = list(reltol = 1e-15)), c(coefficients, zeta))
ordinal <- "OrderedModel.from_formula('PID ~ C(vote) + selfLR', anes, distr='%s').fit(method='newton', disp=0)"
for (case in list(
  list(sprintf(ordinal, "logit"), ordered, plogis, start("logistic")),
  list(sprintf(ordinal, "probit"), ordered, pnorm, start("probit")),
  list("smf.mnlogit('PID ~ C(vote) + selfLR', anes).fit(disp=0)", multinomial, NULL,
       c(t(coef(nnet::multinom(factor(PID) ~ vote + selfLR, voters, trace = FALSE, reltol = 1e-16, maxit = 2000))))))) {
  classes <- function(t, X) case[[2]](t, X, case[[3]])
  theta <- case[[4]]
  loglik <- function(t) sum(log(classes(t, rows_at(voters$selfLR))[cbind(seq_len(nrow(voters)), voters$PID + 1)]))
  V <- solve(-numDeriv::hessian(loglik, theta, method.args = list(d = 0.01)))
  for (outcome in list(0, 3, 5:6)) {
    chance <- function(t, X) rowSums(classes(t, X)[, outcome + 1, drop = FALSE])
    each_row <- function(t) sapply(c(2, 6), function(v) chance(t, rows_at(v)))
    asked <- if (length(outcome) > 1) "[5, 6]" else outcome
    expect_standardised(sprintf("standardise(%s, 'selfLR', [2, 6], outcome=%s)", case[[1]], asked),
                        averaged(each_row, rep(1, nrow(voters)), seq_len(nrow(voters))), theta, V, rtol = 1e-4)
    log_odds <- function(t) qlogis(chance(t, cbind(0:1, 4)))
    J <- numDeriv::jacobian(log_odds, theta)
    expect_band(sprintf("delta_band(%s, {'vote': [0, 1], 'selfLR': 4}, %s)", case[[1]], asked),
                diag(2), log_odds(theta), J %*% V %*% t(J), rtol = 1e-4)
  }
}

# Rubin's rules. Five fixed ways to fill in the ages stand for five imputations.
fills <- c(5, 20, 30, 45, 60)
fits <- lapply(fills, function(v) converged_glm(survived ~ sex + age, within(people, age[is.na(age)] <- v)))
each <- sprintf("for f in [smf.logit('survived ~ sex + age', people.fillna({'age': v})).fit(disp=0) for v in [%s]]", toString(fills))
rubin <- function(j, back, slope) {
  p <- mice::pool.scalar(sapply(fits, function(f) coef(f)[j]), sapply(fits, function(f) vcov(f)[j, j]))
  half <- qt(0.975, p$df) * sqrt(p$t)
  c(back(p$qbar), slope(p$qbar) * sqrt(p$t), back(p$qbar - half), back(p$qbar + half), p$df, p$fmi)
}
expect(sprintf("pool(pd.DataFrame({'estimate': f.params, 'se': f.bse}) %s)", each),
       t(sapply(1:3, rubin, identity, function(b) 1)))
expect(sprintf("pool([odds_ratios(f) %s]).dropna()", each), t(sapply(2:3, rubin, exp, exp)))

# With few degrees of freedom in the complete data, Barnard and Rubin's correction applies.
expect(sprintf("pool([odds_ratios(f, df=9) %s]).dropna()[['df', 'missing_information']]", each),
       t(sapply(2:3, function(j) with(mice::pool.scalar(
         sapply(fits, function(f) coef(f)[j]), sapply(fits, function(f) vcov(f)[j, j]), n = 10, k = 1), c(df, fmi)))))

# Firth's limits are pooled as profiles (CLIP). Three ways to fill in PI stand for imputations.
signed_root <- function(rows, j) {
  X <- model.matrix(~ NV + PI + EH, rows)
  fit <- glm(HG ~ NV + PI + EH, binomial, rows, method = brglm2::brglmFit, epsilon = 1e-12, maxit = 500)
  cost <- function(b) {
    p <- plogis(drop(X %*% b))
    -2 * sum(dbinom(rows$HG, 1, p, log = TRUE)) - determinant(crossprod(X * sqrt(p * (1 - p))))$modulus
  }
  function(b) {
    held <- optim(coef(fit)[-j], function(others) cost(append(others, b, j - 1)), method = "BFGS",
                  control = list(reltol = 1e-14, parscale = sqrt(diag(vcov(fit)))[-j]))
    sign(b - coef(fit)[j]) * sqrt(max(held$value - cost(coef(fit)), 0))
  }
}
clip <- function(j, p, range) {
  roots <- lapply(c(2, 16, 45), function(v) signed_root(within(patients, PI[c(22, 23, 24)] <- v), j))
  uniroot(function(b) mean(sapply(roots, function(f) pnorm(f(b)))) - p, range, tol = 1e-9)$root
}
expect(paste("np.log(pool([odds_ratios(firth('HG ~ NV + PI + EH', d.assign(PI=d.PI.mask(d.index.isin([21, 22, 23]), v))))",
             "for d in [load('endometrial')] for v in [2, 16, 45]]).iloc[:2, 2:4])"),
       c(clip(2, 0.025, c(0, 3)), clip(2, 0.975, c(4, 12)), clip(3, 0.025, c(-0.3, 0)), clip(3, 0.975, c(-0.01, 0.2))),
       rtol = 1e-4)
