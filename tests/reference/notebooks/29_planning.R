size <- function(p1, p2, power = 0.8) power.prop.test(p1 = p1, p2 = p2, power = power, tol = 1e-10)$n
power <- function(n, p1, p2) power.prop.test(n, p1, p2)$power
stopifnot(round(size(0.3, 0.2), 3) == 293.151)
expect("size_for(0.3, 0.2), library_size", rep(size(0.3, 0.2), 2))
expect("power_of(np.array([49, 100, planned]), 0.3, 0.2)", power(c(49, 100, 294), 0.3, 0.2))
expect("plans['each arm']", ceiling(c(size(0.3, 0.2), size(0.3, 0.2, 0.9), size(0.3, 0.25), size(0.03, 0.02))))
expect("size_for(0.3, 0.22), size_for(0.3, 0.08)", c(size(0.3, 0.22), size(0.3, 0.08)))

half_width <- function(n) diff(prop.test(n * c(0.3, 0.2), c(n, n), correct = FALSE)$conf.int) / 2
expect("margin", half_width(294))
expect("precise", uniroot(function(n) half_width(n) - 0.05, c(100, 2000), tol = 1e-10)$root)

# Pearson's test on every possible table gives the exact power and exaggeration ratio.
# Each simulated figure is allowed about three Monte Carlo standard errors.
every_table <- function(n) {
  a <- rep(0:n, n + 1)
  c <- rep(0:n, each = n + 1)
  chance <- dbinom(a, n, 0.3) * dbinom(c, n, 0.2)
  x2 <- 2 * n * (a - c)^2 / ((a + c) * (2 * n - a - c))
  significant <- a != c & x2 > qchisq(0.95, 1)
  falls <- significant & a > c
  list(power = sum(chance[significant]), fall = weighted.mean((a - c)[falls] / n, chance[falls]))
}
expect("trials['significant'].mean(), small['significant'].mean()",
       c(every_table(294)$power, every_table(50)$power), atol = 0.009)
expect("trials.query('significant and fall > 0')['fall'].mean(), winners.mean()",
       c(every_table(294)$fall, every_table(50)$fall), atol = 0.002)

set.seed(29)
adjusted <- function(risks) mean(replicate(10000, {
  many <- rbinom(2, 294, 0.25)
  n <- c(294 - many, many)
  r <- rbinom(4, n, c(risks))
  coef(summary(glm(cbind(r, n - r) ~ c(0, 1, 0, 1) + c(0, 0, 1, 1), binomial)))[2, 4] < 0.05
}))
expect("simulated['significant']['nodes']", adjusted(rbind(c(0.24, 0.48), c(0.15, 0.35))), atol = 0.038)
expect("simulated['significant']['stronger']", adjusted(rbind(c(0.14, 0.78), c(0.06, 0.62))), atol = 0.024)
expect("simulated['significant']['no effect']", adjusted(rbind(c(0.24, 0.48), c(0.24, 0.48))), atol = 0.022)

expect("hospitals", ceiling(size(0.3, 0.2) * 1.95 / 20) + 1)

# The real trial, from the package's own table. Nobody was lost alive in the first year.
colon <- transform(subset(survival::colon, etype == 1), relapse = as.integer(time <= 365))
deaths <- subset(survival::colon, etype == 2)
stopifnot(with(colon, relapse == 0 | status == 1 | (deaths$status == 1 & deaths$time <= 365)))
expect("colon['relapse']", colon$relapse)
formulas <- c(relapse ~ rx, relapse ~ rx + node4, relapse ~ rx * node4, relapse ~ rx + node4 + obstruct + age)
fits <- lapply(formulas, converged_glm, colon)
standardised <- function(fit, arm) {
  X <- model.matrix(formula(fit), transform(colon, rx = factor(arm, levels(rx))))
  eta <- drop(X %*% coef(fit))
  list(each = plogis(eta), risk = mean(plogis(eta)), gradient = colMeans(X * dlogis(eta)))
}
change <- function(fit, arm) {
  to <- standardised(fit, arm)
  from <- standardised(fit, "Obs")
  g <- to$gradient - from$gradient
  variance <- drop(g %*% vcov(fit) %*% g) + var(to$each - from$each) / nrow(colon)
  to$risk - from$risk + c(0, -1, 1) * qnorm(0.975) * sqrt(variance)
}
expect("checks", t(sapply(fits, function(fit) c(AIC(fit), change(fit, "Lev+5FU")))), rtol = 1e-4)
expect("report.table['estimate']", sapply(levels(colon$rx), function(arm) standardised(fits[[2]], arm)$risk))
expect("report.table['se']", sapply(levels(colon$rx), function(arm) {
  with(standardised(fits[[2]], arm), sqrt(gradient %*% vcov(fits[[2]]) %*% gradient + var(each) / nrow(colon)))
}), rtol = 1e-4)
alone <- change(fits[[2]], "Lev")
expect("alone[['estimate', 'lower', 'upper']]", alone, rtol = 1e-4)
expect("interaction_p", anova(fits[[2]], fits[[3]], test = "LRT")[2, 5])
z <- alone[1] / (alone[3] - alone[1]) * qnorm(0.975)
expect("observed_power(alone['estimate'] / alone['se'])",
       pchisq(qchisq(0.95, 1), 1, ncp = z^2, lower.tail = FALSE), rtol = 1e-4)
