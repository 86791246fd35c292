library(brglm2)

tables <- list(
  endometrial = course_data("endometrial"), budworm = course_data("budworm"),
  birthwt = course_data("birthwt"), lizards = course_data("lizards"),
  penguins = na.omit(course_data("penguins"))
)
models <- list(
  list("endometrial", "HG ~ NV + PI + EH", HG ~ NV + PI + EH),
  list("budworm", "r + I(n - r) ~ sex + np.log(dose)", cbind(r, n - r) ~ sex + log(dose)),
  list("budworm", "r + I(n - r) ~ C(dose) * sex", cbind(r, n - r) ~ factor(dose) * sex),
  list("budworm", "r + I(n - r) ~ C(dose)", cbind(r, n - r) ~ factor(dose)),
  list("birthwt", "low ~ race + smoke + lwt", low ~ race + smoke + lwt),
  list("birthwt", "low ~ C(ptl) + lwt", low ~ factor(ptl) + lwt),
  list("lizards", "grahami + opalinus ~ light + time", cbind(grahami, opalinus) ~ light + time),
  list("penguins", "I(1 * (species == 'Gentoo')) ~ bill_depth_mm + flipper_length_mm",
       (species == "Gentoo") ~ bill_depth_mm + flipper_length_mm)
)

for (model in models) {
  data <- tables[[model[[1]]]]
  fit <- glm(model[[3]], binomial, data, method = "brglmFit", type = "AS_mean",
             epsilon = 1e-10, maxit = 20000, slowit = 0.1)
  stopifnot(fit$converged)
  table <- sprintf("load('%s').dropna()", model[[1]])
  python <- sprintf('firth("%s", %s)', model[[2]], table)
  expect(paste0(python, ".params"), coef(fit), atol = 1e-8)
  expect(paste0(python, ".bse"), sqrt(diag(vcov(fit))))

  # Under separation the maximum-likelihood SEs grow with every further iteration.
  se_after <- function(steps) {
    control <- glm.control(epsilon = 1e-300, maxit = steps)
    sqrt(diag(vcov(suppressWarnings(glm(model[[3]], binomial, data, control = control)))))
  }
  python <- sprintf('is_separated(glm("%s", %s))', model[[2]], table)
  expect(python, max(se_after(22) / se_after(14)) > 5)
}

# The finite limits of a separated fit are those of the rows that are not separated,
# except for the infinite coefficient itself.
endometrial <- tables$endometrial
full <- suppressWarnings(converged_glm(HG ~ NV + PI + EH, endometrial))
excess <- function(b) {
  held <- converged_glm(HG ~ PI + EH + offset(b * NV), transform(endometrial, b = b))
  deviance(held) - deviance(full) - qchisq(0.95, 1)
}
python <- "profile_ci(glm('HG ~ NV + PI + EH', 'endometrial'))"
expect(paste0(python, ".loc['NV', 'lower']"), uniroot(excess, c(0, 5), tol = 1e-12)$root)
rest <- converged_glm(HG ~ PI + EH, subset(endometrial, NV == 0))
# confint() interpolates, so it is good to about 3 digits.
expect(paste0(python, ".drop('NV')"), suppressMessages(confint(rest)), rtol = 1e-3)

# Firth's predictions with a refitted intercept, and the profile of the penalised
# likelihood by a general optimiser.
for (model in models[c(1, 2, 5)]) {
  data <- tables[[model[[1]]]]
  fit <- glm(model[[3]], binomial, data, method = "brglmFit", type = "AS_mean", epsilon = 1e-10)
  python <- sprintf('firth("%s", load("%s"))', model[[2]], model[[1]])
  expect(sprintf('%s.predict(load("%s")[3:9])', python, model[[1]]),
         fitted(glm(fit$y ~ offset(predict(fit)), binomial, weights = fit$prior.weights, epsilon = 1e-14))[4:9])

  X <- model.matrix(fit)
  n <- fit$prior.weights
  se <- sqrt(diag(vcov(fit)))
  cost <- function(beta) {
    p <- plogis(drop(X %*% beta))
    -2 * sum(dbinom(round(n * fit$y), n, p, log = TRUE)) -
      determinant(crossprod(X, n * p * (1 - p) * X))$modulus[1]
  }
  limit <- function(j, side) {
    excess <- function(b) {
      held <- optim(coef(fit)[-j], \(rest) cost(append(rest, b, j - 1)), method = "BFGS",
                    control = list(parscale = se[-j], reltol = 1e-15, maxit = 1000))
      held$value - cost(coef(fit)) - qchisq(0.95, 1)
    }
    uniroot(excess, coef(fit)[j] + side * c(1, 4) * se[j], tol = 1e-10)$root
  }
  expect(sprintf("profile_ci(%s)", python), outer(seq_along(se), c(-1, 1), Vectorize(limit)))
}

# Several classes are separated if nnet's coefficients keep growing as it is pushed harder.
penguins <- transform(tables$penguins, y = as.integer(factor(species)))
for (rhs in c("bill_depth_mm + flipper_length_mm", "bill_length_mm", "island", "body_mass_g + sex")) {
  X <- scale(model.matrix(as.formula(paste("~", rhs)), penguins)[, -1])
  size <- function(decay) {
    fit <- nnet::multinom(penguins$y ~ X, decay = decay, reltol = 1e-16, abstol = 0,
                          maxit = 1e4, trace = FALSE)
    max(abs(coef(fit)))
  }
  python <- "is_separated(mnlogit('y ~ %s', penguins.assign(y=penguins.species.factorize()[0])))"
  expect(sprintf(python, rhs), size(1e-8) / size(1e-5) > 1.2)
}
