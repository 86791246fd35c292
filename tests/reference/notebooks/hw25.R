men <- transform(course_data("lalonde"), worked = as.integer(re78 > 0),
                 none74 = as.integer(re74 == 0), none75 = as.integer(re75 == 0))
x <- men$treat
by_group <- function(f) sapply(1:0, \(a) f(x == a))
white <- men$race == "white"
expect("by_race", by_group(\(group) 1 / mean(group[white])))

fit <- converged_glm(treat ~ age + educ + race + married + nodegree + re74 + re75, men)
score <- fitted(fit)
expect("low_scores", by_group(\(group) sum(score[group] < 0.1)))

v <- ifelse(x == 1, 1 / score, 1 / (1 - score))
means <- function(z, v) by_group(\(group) weighted.mean(z[group], v[group]))
expect("weighted_risks(men['worked'], treat, score)", means(men$worked, v))
expect("effective_sizes", by_group(\(group) sum(v[group])^2 / sum(v[group]^2)))

smd <- function(z, v) -diff(means(z, v)) / sqrt(mean(tapply(z, x, var)))
expect("earnings_gap", c(smd(men$re74, v^0), smd(men$re74, v)))

source("tests/reference/shared/jackknife.R", local = TRUE)
expect("everyone", jackknife(fit, men$worked, \(e) ifelse(x == 1, 1 / e, 1 / (1 - e))), rtol = 1e-5)

att <- function(e) ifelse(x == 1, 1, e / (1 - e))
expect("hidden_gap", c(smd(men$re74, att(score)), smd(men$none74, att(score))), atol = 1e-7)
better <- converged_glm(update(formula(fit), . ~ . + none74 + none75), men)
new <- att(fitted(better))
expect("trainees", jackknife(better, men$worked, att), rtol = 1e-5)
with_curve <- converged_glm(update(formula(better), . ~ . + I(age^2)), men)
curved <- att(fitted(with_curve))
middle <- as.integer(men$age >= 25 & men$age <= 35)
expect("balance.loc['25 to 35']", c(smd(middle, new), smd(middle, curved)), atol = 1e-7)
expect("balance['curve']['nodegree']", smd(men$nodegree, curved))
expect("final", jackknife(with_curve, men$worked, att), rtol = 1e-5, atol = 1e-7)
