lizards <- transform(course_data("lizards"), r = grahami, n = grahami + opalinus)
perch <- converged_glm(cbind(r, n - r) ~ height + diameter, lizards)
null <- converged_glm(cbind(r, n - r) ~ 1, lizards)

trays <- transform(expand.grid(variety = factor(1:3), temperature = 1:5), r = 11:25)
seeds <- glm(cbind(r, 50 - r) ~ variety + temperature, binomial, trays)
expect("freedom", c(seeds$df.residual, seeds$df.null))
expect("critical", qchisq(0.05, seeds$df.residual, lower.tail = FALSE))

expect("null_deviance(r, n)", deviance(null))
expect("log_likelihoods", c(logLik(null), logLik(perch), logLik(perch) + deviance(perch) / 2))
expect("p_value", pchisq(deviance(perch), df.residual(perch), lower.tail = FALSE))
row <- which.max(abs(residuals(perch, "deviance")))
expect("worst", c(residuals(perch, "deviance")[row], residuals(perch, "pearson")[row])^2)

# R draws different surveys, so allow three standard errors of the difference.
X <- model.matrix(perch)
refit <- function(counts) glm.fit(X, counts, family = binomial())$deviance
simulated <- sapply(simulate(perch, 10000, seed = 4), refit)
margin <- function(x) 3 * sd(x) * sqrt(1 / 4000 + 1 / 10000)
beyond <- simulated >= deviance(perch)
expect("typical[0]", mean(simulated), atol = margin(simulated))
# The chance that a row is all grahami is known exactly.
full <- fitted(perch)^lizards$n
expect("typical[1]", sum(full), atol = 3 * sqrt(sum(full * (1 - full)) / 4000))
expect("simulated_p", mean(beyond), atol = margin(beyond))
pearson <- function(fit) sum(residuals(fit, "pearson")^2)
expect("pearson_p", pchisq(pearson(perch), df.residual(perch), lower.tail = FALSE))
x2 <- sapply(simulate(perch, 10000, seed = 4), \(counts) pearson(glm(counts ~ 0 + X, binomial)))
alarms <- x2 > qchisq(0.95, df.residual(perch))
expect("pearson_alarms", mean(alarms), atol = margin(alarms))

each <- lizards[rep(seq_len(nrow(lizards)), lizards$n), ]
each$y <- sequence(lizards$n) <= each$r
expect(
  "blind_deviance(np.repeat(perch.mu, n))",
  deviance(converged_glm(y ~ height + diameter, each))
)
larger <- converged_glm(cbind(r, n - r) ~ height + diameter + light + time, lizards)
expect("larger.deviance, larger.aic", c(deviance(larger), AIC(larger)))
