visits <- transform(course_data("toenail"), severe = as.integer(outcome == "moderate or severe"))
plain <- converged_glm(severe ~ treatment * time, visits)
expect_glm("plain", plain)

# The default tolerance for each patient's mode gives Laplace an SD of 4.557, not 4.571.
control <- lme4::glmerControl("bobyqa", tolPwrss = 1e-13, optCtrl = list(rhoend = 1e-9))
glmer <- function(points) {
  lme4::glmer(severe ~ treatment * time + (1 | patient), visits, binomial, control, nAGQ = points)
}
estimates <- function(fit) c(lme4::fixef(fit), lme4::getME(fit, "theta"), logLik(fit))
mixed <- glmer(50)
expect("[*mixed.params, mixed.sd, mixed.llf]", estimates(mixed), rtol = 2e-5)
expect("mixed.bse", sqrt(diag(as.matrix(vcov(mixed)))), rtol = 1e-4)
expect("mixed.effects", lme4::ranef(mixed)$patient[, 1], atol = 1e-4)
expect("[*laplace.params, laplace.sd, laplace.llf]", estimates(glmer(1)), rtol = 2e-5)
expect("[*peak.x, -peak.fun]", estimates(mixed), atol = 2e-3)  # not adaptive

# The sandwich, with each patient's integral taken on a fine, even grid.
z <- seq(-8, 8, 0.05)
logliks <- function(theta) {
  eta <- outer(drop(model.matrix(plain) %*% theta[1:4]), theta[5] * z, "+")
  by_visit <- plogis((2 * visits$severe - 1) * eta, log.p = TRUE)
  drop(log(exp(rowsum(by_visit, visits$patient)) %*% (0.05 * dnorm(z))))
}
theta <- estimates(mixed)[1:5]
scores <- sapply(1:5, \(j) (logliks(theta + 1e-5 * (1:5 == j)) - logliks(theta - 1e-5 * (1:5 == j))) / 2e-5)
V <- solve(-optimHess(theta, \(t) sum(logliks(t))))
expect("robust_se", sqrt((V %*% crossprod(scores) %*% V)[4, 4]), rtol = 1e-3)

average <- integrate(\(u) plogis(-2 + u) * dnorm(u, sd = 4), -Inf, Inf, rel.tol = 1e-10)
expect("average_risk(-2, 4)", average$value, rtol = 1e-5)

# With the square of time. R puts it before the interaction.
curved <- lme4::glmer(severe ~ treatment * time + I(time^2) + (1 | patient), visits, binomial,
                      control, nAGQ = 50)
expect("drop", 2 * (logLik(curved) - logLik(mixed)), rtol = 1e-4)
eta <- rbind(c(1, 0, 12, 144, 0), c(1, 1, 12, 144, 12)) %*% lme4::fixef(curved)
shares <- plogis(outer(drop(eta), lme4::getME(curved, "theta") * z, "+")) %*% (0.05 * dnorm(z))
expect("at_12.table['estimate']", shares, rtol = 1e-4)

# The random slope, whose results the lesson quotes, so they must agree to the digits
# shown. glmer has only Laplace's approximation for it, which gives the intercepts an SD
# of 23 for 8.6. So we sum over an even grid of two standard normal variables. The
# intercept is theta[5] z1, and the slope is theta[6] z1 + theta[7] z2.
grid <- subset(expand.grid(z1 = seq(-5, 5, 0.125), z2 = seq(-5, 5, 0.125)), z1^2 + z2^2 < 25)
weight <- proportions(dnorm(grid$z1) * dnorm(grid$z2))
X <- model.matrix(plain)
sign <- 2 * visits$severe - 1
patient <- as.integer(factor(visits$patient))
slope_model <- function(theta) {
  eta <- outer(drop(X %*% theta[1:4]), theta[5] * grid$z1, "+") +
    outer(visits$time, theta[6] * grid$z1 + theta[7] * grid$z2)
  logs <- plogis(sign * eta, log.p = TRUE)
  joint <- sweep(exp(rowsum(logs, patient)), 2, weight, "*")
  e <- proportions(joint, 1)[patient, ] * sign * -expm1(logs)
  score <- c(rowSums(e) %*% X, sum(e %*% grid$z1), visits$time %*% e %*% as.matrix(grid))
  structure(-sum(log(rowSums(joint))), gradient = -score)
}
slope <- nlm(slope_model, c(-2.6, 0, -0.8, -0.3, 8.5, -0.6, 0.8), check.analyticals = FALSE)
information <- optimHess(slope$estimate, slope_model, \(theta) attr(slope_model(theta), "gradient"))
se <- sqrt(diag(solve(information)))
expect("with_slope", cbind(slope$estimate, se)[3:4, ], atol = 5e-4)
expect("slope_llf", -slope$minimum, atol = 0.05)
expect("slope_sd", sqrt(sum(slope$estimate[6:7]^2)), atol = 5e-3)
expect("tests['p'].iloc[0]", 2 * pt(-abs(coef(summary(mixed))[4, "z value"]), 292), rtol = 1e-3)
