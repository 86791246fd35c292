# Each expression is evaluated by tests/lib/stats/test_against_r.py, where `glm` fits a binomial
# model to one of the course's data sets.
models <- list(
  list("budworm", "r + I(n - r) ~ sex + dose", cbind(r, n - r) ~ sex + dose),
  list("budworm", "r + I(n - r) ~ sex * np.log(dose)", cbind(r, n - r) ~ sex * log(dose)),
  list("menarche", "Menarche + I(Total - Menarche) ~ Age", cbind(Menarche, Total - Menarche) ~ Age),
  list("cbpp", "incidence + I(size - incidence) ~ C(period)", cbind(incidence, size - incidence) ~ factor(period)),
  list("birthwt", "low ~ race + smoke + np.log(lwt)", low ~ race + smoke + log(lwt))
)

for (model in models) {
  fit <- converged_glm(model[[3]], course_data(model[[1]]))
  python <- sprintf("glm('%s', '%s')", model[[2]], model[[1]])
  test <- sprintf("goodness_of_fit(%s)", python)
  pearson <- sum(residuals(fit, "pearson")^2)
  expect(paste0(test, ".deviance"), deviance(fit))
  expect(paste0(test, ".pearson"), pearson)
  expect(paste0(test, ".df"), df.residual(fit))
  expect(paste0(test, ".dispersion"), pearson / df.residual(fit))
  if (model[[1]] %in% c("budworm", "menarche")) {  # the others' counts are too sparse
    expect(paste0(test, ".p_value"), pchisq(deviance(fit), df.residual(fit), lower.tail = FALSE))
  }
  if (identical(model[[2]], "r + I(n - r) ~ sex * np.log(dose)")) {
    expect(paste0(test, ".pearson_p_value"), pchisq(pearson, df.residual(fit), lower.tail = FALSE))
  }
  expect(sprintf("profile_ci(%s)", python), profile_limits(fit, 0.95))
}

budworm <- course_data("budworm")
for (link in c("Probit", "CLogLog")) {
  fit <- converged_glm(cbind(r, n - r) ~ sex + log(dose), budworm, binomial(tolower(link)))
  python <- sprintf("glm('r + I(n - r) ~ sex + np.log(dose)', 'budworm', '%s')", link)
  expect(sprintf("profile_ci(%s, level=0.9)", python), profile_limits(fit, 0.9))
}

terms <- c("1", "lwt", "lwt + race", "lwt + race * smoke")
birthwt <- course_data("birthwt")
fits <- lapply(terms, \(rhs) converged_glm(as.formula(paste("low ~", rhs)), birthwt))
table <- as.data.frame(do.call(anova, c(fits, test = "Chisq")))
python <- sprintf("anova(%s)", toString(sprintf("glm('low ~ %s', 'birthwt')", terms)))
expect(paste0(python, ".iloc[1:]"), table[-1, ])
expect(paste0(python, ".iloc[0, :2]"), table[1, 1:2])

grouped <- aggregate(cbind(r = low, n = 1) ~ smoke + race, birthwt, sum)
expect("group(load('birthwt'), 'low', ['race', 'smoke'])[['r', 'n']]", grouped[c("r", "n")])
expect("empirical_logit(load('budworm').r, 20)", qlogis((budworm$r + 0.5) / 21))

dose <- MASS::dose.p(converged_glm(cbind(r, n - r) ~ log(dose), budworm), p = c(0.5, 0.9))
python <- paste0(
  "delta_method(lambda b: (np.log([1, 9]) - b['Intercept']) / b['np.log(dose)'], ",
  "(fit := glm('r + I(n - r) ~ np.log(dose)', 'budworm')).params, fit.cov_params())"
)
se <- attr(dose, "SE")
expect(python, cbind(c(dose), se, c(dose) - qnorm(0.975) * se, c(dose) + qnorm(0.975) * se))
