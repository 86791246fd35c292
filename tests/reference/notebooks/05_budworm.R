budworm <- course_data("budworm")
r <- budworm$r
n <- budworm$n
linear <- converged_glm(cbind(r, n - r) ~ sex + dose, budworm)
logged <- converged_glm(cbind(r, n - r) ~ sex + log(dose), budworm)

p <- cbind(r / n, fitted(linear), sum(r) / sum(n))
expect("probabilities", p)
expect("logits", cbind(log((r + 0.5) / (n - r + 0.5)), predict(linear)))
likelihoods <- apply(p, 2, function(column) prod(dbinom(r, n, column)))
expect("likelihoods", likelihoods)
expect("twice_log", 2 * log(likelihoods))
expect("deviance, null_deviance", c(linear$deviance, linear$null.deviance))
expect("p_value", pchisq(linear$deviance, 9, lower.tail = FALSE))
expect("goodness_of_fit(logged).p_value", pchisq(logged$deviance, 9, lower.tail = FALSE))
expect("pearson_p", pchisq(sum(residuals(logged, "pearson")^2), 9, lower.tail = FALSE))

expect_glm("linear", linear)
expect_glm("logged", logged)

early <- glm(formula(logged), binomial, budworm, control = glm.control(epsilon = 1e-4))
expect("early_se", sqrt(diag(vcov(early))))

beta <- coef(logged)
expect("ld50", exp(-(beta[1] + beta[2] * 0:1) / beta[3]))
