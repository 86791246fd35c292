patients <- course_data("arthritis")
patients$better <- patients$Improved != "none"
on_scale <- function(link) {
  glm(better ~ Treatment, binomial(link), patients, start = binomial(link)$linkfun(0.4) * 1:0,
      control = glm.control(epsilon = 1e-14))
}
slope <- function(link) coef(on_scale(link))[2]
expect("benefit", c(slope("identity"), exp(slope("log")), exp(slope("logit"))))
expect("risk_ratio_interval(trial, 0.9)", exp(confint.default(on_scale("log"), level = 0.9)[2, ]))

grades <- chisq.test(table(patients$Treatment, patients$Improved))
expect("grades_test", c(grades$statistic, grades$p.value))
expect("residuals", grades$stdres["Treated", c("none", "some", "marked")])
expect("men_p", with(subset(patients, Sex == "Male"), fisher.test(Treatment, better)$p.value))

men <- subset(course_data("doll_hill"), Sex == "Male")
counts <- matrix(men$Freq, ncol = 2)
level <- factor(1:6)
any_smoking <- converged_glm(counts ~ I(level != 1), NULL)
expect("smokers", exp(c(coef(any_smoking)[2], confint.default(any_smoking)[2, ])))
expect("gradient", exp(coef(converged_glm(counts ~ level, NULL))[-1]))
# The exact limits put 2.5% in a tail. fisher.test() solves that too roughly for a large ratio.
merged <- rbind(colSums(counts[-1, ]), counts[1, ])
k <- 0:sum(merged[2, ])
tail <- function(log_ratio, side) {
  w <- dhyper(k, sum(merged[, 1]), sum(merged[, 2]), sum(merged[2, ])) * exp(-k * log_ratio)
  sum(w[side * k <= side * merged[2, 1]]) / sum(w) - 0.025
}
ends <- sapply(c(1, -1), \(side) uniroot(tail, c(0, 8), side = side, tol = 1e-12)$root)
expect("stats.contingency.odds_ratio(merged).confidence_interval()", exp(ends))
