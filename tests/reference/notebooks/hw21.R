raw <- transform(course_data("respiratory"), good = as.integer(status == "good"),
                 active = as.integer(treatment == "treatment"))
raw$baseline <- ave(raw$good, raw$subject, FUN = \(good) good[1])
visits <- subset(raw, month > 0)

R <- matrix(0.3, 4, 4) + diag(0.7, 4)
expect("worth", 111 / mean(R))

naive <- converged_glm(good ~ active + baseline + month, visits)
robust <- sqrt(diag(sandwich::vcovCL(naive, cluster = visits$subject, cadjust = FALSE)))
expect("robust", robust)
expect("ratios", (robust / sqrt(diag(vcov(naive))))[c("active", "month")], rtol = 1e-4)

# Unlike statsmodels, geepack estimates the correlation with no allowance for the
# number of coefficients. Put that in, and the two agree.
gee <- function(formula) geepack::geeglm(formula, binomial, visits, id = subject, corstr = "exchangeable")
fit <- gee(formula(naive))
expect("correlation", fit$geese$alpha * (666 / 662) * (440 / 444), rtol = 1e-4)

# The bias-reduced sandwich, from one step towards the fit without each patient.
reduced <- function(fit) {
  p <- drop(fitted(fit))
  X <- model.matrix(formula(fit), visits) * sqrt(p * (1 - p))
  e <- (visits$good - p) / sqrt(p * (1 - p))
  inverse <- solve(fit$geese$alpha + diag(1 - fit$geese$alpha, 4))
  patients <- split(seq_along(p), visits$subject)
  own <- lapply(patients, \(rows) t(X[rows, ]) %*% inverse %*% X[rows, ])
  total <- Reduce(`+`, own)
  tcrossprod(mapply(\(rows, A) solve(total - A, t(X[rows, ]) %*% inverse %*% e[rows]), patients, own))
}
V <- reduced(fit)
expect("interval", exp(coef(fit)[2] + qt(c(0.025, 0.975), 108) * sqrt(V[2, 2])), rtol = 1e-4)
L <- rbind(c(1, 0, 0, 2), c(1, 1, 0, 2))
half <- qt(0.975, 108) * sqrt(diag(L %*% V %*% t(L)))
expect("chances", plogis(drop(L %*% coef(fit)) + outer(half, c(0, -1, 1))), rtol = 1e-4)
both <- gee(good ~ active + baseline + month + factor(centre))
expect("centres", coef(both)["active"] / sqrt(reduced(both)[2, 2]), rtol = 1e-4)

# With one row for each patient, the bias-reduced sandwich is the one called HC3.
early <- head(aggregate(good ~ active + subject, subset(visits, centre == 2), sum), 16)
small <- converged_glm(cbind(good, 4 - good) ~ active, early)
se <- sqrt(sandwich::vcovHC(small, "HC3")[2, 2])
expect("small_trial", coef(small)[2] + qt(c(0.025, 0.975), 14) * se, rtol = 1e-5)
