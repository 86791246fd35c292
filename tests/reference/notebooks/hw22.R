children <- course_data("wheeze")
plain <- converged_glm(wheeze ~ age + smoke, children)
control <- lme4::glmerControl("bobyqa", tolPwrss = 1e-13, optCtrl = list(rhoend = 1e-9))
mixed <- lme4::glmer(wheeze ~ age + smoke + (1 | child), children, binomial, control, nAGQ = 25)
beta <- lme4::fixef(mixed)
spread <- lme4::getME(mixed, "theta")

likelihood <- function(y, eta, sd) {
  given <- Vectorize(\(u) prod(dbinom(y, 1, plogis(eta + u))))
  integrate(\(u) given(u) * dnorm(u, sd = sd), -Inf, Inf, rel.tol = 1e-10)$value
}
expect("cluster_likelihood(np.array([1, 0]), np.array([0.5, -1]), 3)", likelihood(1:0, c(0.5, -1), 3))
expect("spread", spread, rtol = 1e-5)
expect("drop", 2 * (logLik(mixed) - logLik(plain)))
expect("one_child", exp(3 * beta["age"]), rtol = 1e-5)
expect("shares", sapply(0:1, \(smoke) likelihood(1, sum(beta * c(1, 9, smoke)), spread)), rtol = 1e-5)
eta <- beta[1] + beta[2] * 7:11
expect("next_year", likelihood(c(0, 0, 0, 0, 1), eta, spread) / likelihood(rep(0, 4), eta[1:4], spread),
       rtol = 1e-5)
se <- sqrt(clubSandwich::vcovCR(plain, children$child, "CR3")[3, 3])
expect("limits", exp(coef(plain)[3] + qt(c(0.025, 0.975), 535) * se), rtol = 1e-5)
