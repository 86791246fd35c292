library(survival)
expect("laser", exp(coef(clogit(lost ~ treated + strata(patient), course_data("retinopathy")))))

# Weight the cases and the controls back to their shares of the industry.
workers <- data.frame(ill = 1:0, exposed = c(90, 60), weight = c(4 / 200, 96 / 400))
expect("exposed_risk", with(workers, weighted.mean(ill, exposed * weight)))

counts <- converged_glm(seizures ~ trt + log(base), course_data("epilepsy"), poisson)
expect("valid[0]", c(coef(counts)[2], sqrt(sandwich::sandwich(counts)[2, 2])), rtol = 1e-4)
expect("seizure_se[1]", sqrt(sandwich::vcovHC(counts, "HC3")[2, 2]), rtol = 1e-4)
expect("valid[3, 0]", coef(MASS::glm.nb(formula(counts), course_data("epilepsy")))[2], rtol = 1e-3)

# geepack and statsmodels divide by different counts when they estimate the correlation.
tests <- transform(subset(course_data("bacteria"), week > 0), y = y == "y", drug = ap == "a")
# So we estimate it as statsmodels does, and give it to geepack as known.
n_pairs <- sum(choose(table(tests$ID), 2))
alpha <- 0.1
for (step in 1:20) {
  gee <- geepack::geeglm(y ~ drug + factor(week), binomial, tests, id = factor(ID),
                         corstr = "fixed", zcor = rep(alpha, n_pairs))
  p <- drop(fitted(gee))
  r <- (tests$y - p) / sqrt(p * (1 - p))
  products <- (sum(rowsum(r, tests$ID)^2) - sum(r^2)) / 2
  k <- length(coef(gee))
  alpha <- products / (n_pairs - k) / (sum(r^2) / (length(r) - k))
}
expect("gee.standard_errors('robust')[-1]", sqrt(vcov(gee)[2, 2]), rtol = 1e-3)

# The bias-reduced sandwich enlarges each child's residuals for their leverage.
children <- lapply(split(seq_along(p), tests$ID), function(rows) {
  sd <- sqrt(p[rows] * (1 - p[rows]))
  R <- diag(1 - alpha, length(rows)) + alpha
  D <- model.matrix(gee)[rows, , drop = FALSE] * sd^2
  list(D = D, W = t(D) %*% solve(R * outer(sd, sd)), residual = tests$y[rows] - p[rows])
})
bread <- solve(Reduce(`+`, lapply(children, \(child) child$W %*% child$D)))
influence <- sapply(children, function(child) {
  with(child, bread %*% W %*% solve(diag(nrow(D)) - D %*% bread %*% W, residual))
})
expect("bacteria_se", sqrt(sum(influence[2, ]^2)), rtol = 1e-3)

births <- course_data("birthwt")
large <- model.matrix(
  ~ splines::ns(age, 3) + splines::ns(lwt, 3) + race + smoke + ht + ui + ptl + ftv, births
)
expect("per_coefficient", sum(births$low) / (ncol(large) - 1))

# Two fixed resamples: the rows numbered i^2 and i^3, modulo 189, from zero.
X <- cbind(1, births$age, births$lwt)
y <- births$low
auc <- function(y, eta) as.numeric(pROC::auc(y, eta, levels = 0:1, direction = "<"))
predictor <- function(rows) drop(X %*% coef(glm.fit(X[rows, ], y[rows], family = binomial())))
optimism <- sapply(2:3, function(power) {
  rows <- (0:188)^power %% 189 + 1
  auc(y[rows], predictor(rows)[rows]) - auc(y, predictor(rows))
})
expect(
  paste(
    "corrected_auc(sm.add_constant(births[['age', 'lwt']].to_numpy()),",
    "births['low'].to_numpy(), np.arange(189) ** np.array([[2], [3]]) % 189)"
  ),
  auc(y, predictor(1:189)) - mean(optimism)
)

patterns <- aggregate(cbind(r = low, s = 1 - low) ~ smoke + race, births, sum)
additive <- converged_glm(cbind(r, s) ~ smoke + race, patterns)
expect("additive_p", pchisq(deviance(additive), df.residual(additive), lower.tail = FALSE))

adjusted <- converged_glm(low ~ smoke + lwt + race, births)
eta <- predict(adjusted)[births$smoke == 1]
expect("smoking_gap", mean(plogis(eta) - plogis(eta - coef(adjusted)["smoke"])))
