# R's side of library.py, which runs this in a folder that holds the two tables.
suppressMessages({ library(survey); library(mice) })
data <- read.csv("data.csv", stringsAsFactors = TRUE)
gappy <- read.csv("gappy.csv", stringsAsFactors = TRUE, na.strings = "")
data$grade <- factor(data$grade)
new <- data[1:100, ]
formula <- y ~ arm + site + age + log(marker) + score
by_class <- update(formula, grade ~ .)

fit <- glm(formula, binomial, data)
smaller <- glm(y ~ arm, binomial, data)
classes <- nnet::multinom(by_class, data, trace = FALSE, Hess = TRUE)
ordered <- MASS::polr(by_class, data, Hess = TRUE)
design_of <- function() svydesign(~cluster, strata = ~stratum, weights = ~weight, data = data)
weighted <- svyglm(update(formula, ~ . - arm), design_of(), family = quasibinomial)
counts <- aggregate(cbind(r = y, n = 1) ~ arm + site + age, data, sum)
fits <- as.mira(rep(list(fit), 20))

# The mean prediction in each arm, and its variance by the delta method.
g_formula <- function(means, theta, V) {
  J <- numDeriv::jacobian(means, theta, method = "simple")
  J %*% V %*% t(J)
}
arms <- function() lapply(0:1, function(a) model.matrix(formula, transform(data, arm = a)))

# R has no test for separation without a further package, so is_separated stands alone.
calls <- list(
  anova = quote(anova(smaller, fit, test = "Chisq")),
  bootstrap_band = quote(boot::boot(data, function(d, i) {
    predict(glm(formula, binomial, d[i, ], start = coef(fit)), new, type = "response")
  }, R = 100)),
  delta_band = quote(predict(fit, new, se.fit = TRUE)),
  delta_method = quote(g_formula(exp, coef(fit), vcov(fit))),
  empirical_logit = quote(qlogis((data$y + 0.5) / 2)),
  firth = quote(glm(formula, binomial, data, method = brglm2::brglmFit)),
  goodness_of_fit = quote(sum(residuals(fit, "pearson")^2)),
  group = quote(aggregate(cbind(r = y, n = 1) ~ arm + site + age, data, sum)),
  impute = quote(mice(gappy, m = 20, printFlag = FALSE)),
  odds_ratios = quote(exp(cbind(coef(fit), confint.default(fit)))),
  pool = quote(summary(pool(fits), conf.int = TRUE)),
  profile_ci = quote(suppressMessages(confint(fit))),
  random_intercept = quote(lme4::glmer(update(formula, ~ . + (1 | cluster)), data, binomial, nAGQ = 25)),
  reduced_rank_lda = quote(MASS::lda(data[c("age", "marker", "score")], data$grade)),
  Refitter = quote(nnet::multinom(by_class, data, trace = FALSE, Hess = TRUE)),
  spline = quote(splines::ns(data$age, knots = c(55, 65), Boundary.knots = c(45, 75))),
  standardise = quote({
    X <- arms()
    g_formula(function(b) sapply(X, function(x) mean(plogis(x %*% b))), coef(fit), vcov(fit))
  }),
  `standardise, multinomial` = quote({
    X <- arms()
    last <- function(b, x) mean(prop.table(exp(cbind(0, x %*% matrix(b, ncol(x)))), 1)[, 4])
    g_formula(function(b) sapply(X, last, b = b), c(t(coef(classes))), vcov(classes))
  }),
  `standardise, ordered` = quote({
    X <- arms()
    last <- function(b, x) mean(plogis(x[, -1] %*% head(b, -3) - tail(b, 1)))
    g_formula(function(b) sapply(X, last, b = b), c(coef(ordered), ordered$zeta), vcov(ordered))
  }),
  `standardise, survey` = quote(svypredmeans(weighted, ~factor(arm))),
  survey = quote(svyglm(formula, design_of(), family = quasibinomial)),
  ungroup = quote(counts[rep(seq_len(nrow(counts)), counts$n), ])
)

seconds_for <- function(call) {
  once <- function() sum(system.time(suppressWarnings(eval(call, globalenv())))[1:2])
  first <- once()
  if (first > 1) first else median(c(first, once(), once()))
}
wanted <- commandArgs(trailingOnly = TRUE)
seconds <- sapply(calls[intersect(wanted, names(calls))], seconds_for)
# mice has no formula for the analysis, so both of our rows stand beside one run of it.
if ("impute" %in% wanted) seconds[["impute, with a formula"]] <- seconds[["impute"]]
write.csv(data.frame(R = seconds), "times.csv")
