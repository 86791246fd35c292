seeds <- converged_glm(cbind(0, 20) ~ 0 + offset(qlogis(0.15)), data.frame(row = 1))
expect("residuals", c(residuals(seeds, "pearson"), residuals(seeds, "deviance")))

snails <- subset(course_data("snails"), Exposure > 1)
model <- cbind(Deaths, N - Deaths) ~ Species + log(Exposure)
quasi <- summary(converged_glm(model, snails, quasibinomial))
expect("phi", quasi$dispersion)
b <- coef(quasi)["SpeciesB", ]
# The looser tolerance is that of expect_glm, for statsmodels' standard errors.
expect("quasi_interval[:2]", exp(b[1] + qt(c(0.025, 0.975), quasi$df.residual) * b[2]), rtol = 1e-4)
se <- sqrt(sandwich::vcovHC(converged_glm(model, snails), "HC3")[2, 2])
expect("quasi_interval[2:]", exp(b[1] + qt(c(0.025, 0.975), quasi$df.residual) * se), rtol = 1e-5)
expect("link_aics", sapply(c("logit", "probit", "cloglog"), \(link) {
  AIC(converged_glm(update(model, ~ . + Rel.Hum + Temp), snails, binomial(link)))
}))

by_week <- converged_glm(cbind(Deaths, N - Deaths) ~ Species + factor(Exposure) + Rel.Hum + Temp, snails)
expect("by_week.params['species'], by_week.deviance", c(coef(by_week)[2], deviance(by_week)))

flights <- course_data("challenger")
model <- cbind(rings_failed, 6 - rings_failed) ~ temperature
rings <- converged_glm(model, flights)
h <- hatvalues(rings)
cook <- cooks.distance(rings)
expect("leverages(report2.model.exog, 6, report2.mu)", h)
expect("distances", c(cook[which.max(h)], max(cook)))
expect("ten_colder", exp(-10 * coef(converged_glm(model, flights[-which.max(cook), ]))[2]))

women <- transform(course_data("pima"), y = +(type == "Yes"))
p <- fitted(converged_glm(y ~ glu + bmi + age, women))
band <- cut(women$age, c(20, 24, 29, 39, 49, 59, 99))
expect("binned", tapply(women$y - p, band, sum) / sqrt(tapply(p * (1 - p), band, sum)))

# statmod draws one uniform for each row, so the same seed tells us which it used.
set.seed(12)
v <- runif(nrow(flights))
set.seed(12)
expect(
  sprintf(
    "quantile_residuals(flights['rings_failed'], 6, report2.mu, np.array([%s]))",
    paste(sprintf("%.10f", v), collapse = ", ")
  ),
  statmod::qresid(rings)
)
