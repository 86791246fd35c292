cbpp <- transform(course_data("cbpp"), first = as.integer(period == 1))
animals <- cbpp[rep(seq_len(nrow(cbpp)), cbpp$size), ]
animals$case <- as.integer(sequence(cbpp$size) <= animals$incidence)

expect("left_out", dbinom(0, 15, 1 / 15))
expect("ideal_se", sqrt(sum(dbinom(0:10, 10, 0.2) * (0:10 / 10 - 0.2)^2)))
with_cases <- sum(cbpp$period == 4 & cbpp$incidence > 0)
expect("no_estimate", dbinom(0, 15, with_cases / 15))

summarise <- function(x) c(sd(x), quantile(x, c(0.025, 0.975)))
expect("summarise(cbpp['size'].to_numpy() ** 0.5, 0.95)", summarise(sqrt(cbpp$size)))
fit <- converged_glm(cbind(incidence, size - incidence) ~ first, cbpp)
expect("from_model", coef(summary(fit))["first", 1:2])

rows_of <- split(seq_len(nrow(animals)), animals$herd)
chosen <- animals[unlist(rows_of[c(14, 3, 14, 8, 5)]), ]
expect("cluster_mean(case, herd, [14, 3, 14, 8, 5])", mean(chosen$case))
expect("resample_herds([[14, 3, 14, 8, 5]])", coef(converged_glm(case ~ first, chosen))[2])

# R's draws are not NumPy's. Allow four standard errors of the difference between the
# two simulations, found by taking as many of R's draws as the set has, many times over.
expect_simulated <- function(python, estimates, statistic, set_draws) {
  repeats <- replicate(400, statistic(sample(estimates, set_draws, replace = TRUE)))
  se <- apply(rbind(repeats), 1, sd) * sqrt(1 + set_draws / length(estimates))
  for (j in seq_along(python)) expect(python[j], statistic(estimates)[j], 0, 4 * se[j])
}
risks <- function(rows, by) {
  tabulate(by[rows][animals$case[rows] == 1], max(by)) / tabulate(by[rows], max(by))
}
log_odds_ratio <- function(rows) diff(qlogis(risks(rows, animals$first + 1)))
draw_herds <- function() unlist(sample(rows_of, replace = TRUE), use.names = FALSE)

set.seed(10)
estimates <- replicate(10000, log_odds_ratio(sample(nrow(animals), replace = TRUE)))
expect_simulated(sprintf("by_animal[%d]", 0:2), estimates, summarise, 1000)
estimates <- replicate(10000, log_odds_ratio(draw_herds()))
expect_simulated(sprintf("by_herd[%d]", 0:2), estimates, summarise, 1000)

curves <- replicate(10000, risks(draw_herds(), animals$period))
curves <- curves[, colSums(curves > 0, na.rm = TRUE) == 4]
for (period in 1:4) {
  python <- sprintf("upper_limits[%d]", period - 1)
  expect_simulated(python, curves[period, ], \(x) quantile(x, 0.975), 500)
}

jackknife_limits <- function(statistic) {
  left_out <- sapply(1:15, \(h) statistic(which(animals$herd != h)))
  se <- sqrt(14 / 15 * sum((left_out - mean(left_out))^2))
  statistic(seq_len(nrow(animals))) + qt(c(0.025, 0.975), 14) * se
}
expect("to_report", exp(jackknife_limits(log_odds_ratio)))
expect("upper_limits[4]", plogis(jackknife_limits(\(rows) qlogis(risks(rows, animals$period)[4]))[2]))
