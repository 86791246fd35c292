budworm <- course_data("budworm")
null <- converged_glm(cbind(r, n - r) ~ 1, budworm)
one_line <- converged_glm(cbind(r, n - r) ~ log(dose), budworm)
parallel <- converged_glm(cbind(r, n - r) ~ log(dose) + sex, budworm)
two_slopes <- converged_glm(cbind(r, n - r) ~ log(dose) * sex, budworm)
raw_dose <- converged_glm(cbind(r, n - r) ~ dose + sex, budworm)
expect_glm("parallel", parallel)
expect_glm("two_slopes", two_slopes)

steps <- anova(null, one_line, parallel, two_slopes, test = "Chisq")
expect("steps.iloc[1:]", steps[-1, ])
expect("sex_drop, sex_p", steps[3, 4:5])
expect("list(aic.values())", AIC(one_line, parallel, two_slopes, raw_dose)$AIC)

kyphosis <- course_data("kyphosis")
kyphosis$y <- as.integer(kyphosis$Kyphosis == "present")
straight <- converged_glm(y ~ Age + Start + Number, kyphosis)
curved <- converged_glm(y ~ Age + I(Age^2) + Start + Number, kyphosis)
expect_glm("curved", curved)
expect("square_test.iloc[1]", anova(straight, curved, test = "Chisq")[2, ])
expect("tests[['drop', 'drop_p']]", drop1(curved, test = "Chisq")[-1, 4:5])
# These inherit the tolerance of statsmodels' standard errors: see expect_glm.
expect("np.sqrt(tests['wald'])", abs(coef(summary(curved))[-1, 3]), rtol = 1e-4)
wald <- confint.default(curved)
expect("intervals['Wald'].mean(axis=1)", rowMeans(wald))
expect("np.ptp(intervals['Wald'].to_numpy(), axis=1)", wald[, 2] - wald[, 1], rtol = 1e-4)

# confint() interpolates the profile, so give it a fine grid.
fine_confint <- function(fit) {
  confint(MASS:::profile.glm(fit, alpha = 0.04, del = 0.005, maxsteps = 1000))
}
profiled <- fine_confint(curved)
expect("intervals['profile']", profiled, rtol = 1e-4)
expect("limits", profiled["Number", ], rtol = 1e-4)
expect("both_intervals(parallel)['profile']", fine_confint(parallel), rtol = 1e-4)

# Firth's profile limits, by a general optimiser on the penalised likelihood.
X <- model.matrix(curved)
cost <- function(beta) {
  p <- c(plogis(X %*% beta))
  -2 * sum(dbinom(kyphosis$y, 1, p, log = TRUE)) - c(determinant(crossprod(X, p * (1 - p) * X))$modulus)
}
penalised <- coef(glm(formula(curved), binomial, kyphosis, method = brglm2::brglmFit,
                      type = "AS_mean", epsilon = 1e-12, maxit = 1000))
se <- sqrt(diag(vcov(curved)))
firth_limits <- function(j) {
  control <- list(reltol = 1e-15, maxit = 20000, parscale = se[-j])
  excess <- function(b) {
    start <- (penalised + vcov(curved)[, j] / se[j]^2 * (b - penalised[j]))[-j]
    held <- function(others) cost(append(others, b, after = j - 1))
    optim(start, held, control = control)$value - cost(penalised) - qchisq(0.95, 1)
  }
  sapply(c(-3, 3), \(far) uniroot(excess, penalised[j] + c(0, far) * se[j], tol = 1e-12)$root)
}
expect("corrected", t(sapply(1:5, firth_limits)), rtol = 1e-5)

by_age <- converged_glm(update(formula(curved), . ~ . + Age:Number), kyphosis)
expect("by_age_test", anova(curved, by_age, test = "Chisq")[2, ])
expect("per_vertebra", exp(coef(by_age)["Number"] + coef(by_age)["Age:Number"] * c(24, 120)))

moths <- budworm[rep(seq_len(nrow(budworm)), budworm$n), ]
moths$killed <- sequence(budworm$n) <= moths$r
by_moth <- converged_glm(killed ~ log(dose) + sex, moths)
share <- function(fit) {
  with(fit, c(null.deviance, deviance, null.deviance - deviance, 1 - deviance / null.deviance))
}
expect("shares", rbind(share(parallel), share(by_moth)))
