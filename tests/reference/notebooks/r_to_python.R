# Each R phrase of the page, against the Python that is offered for it. Values built on
# statsmodels' SEs are good to 1e-4: see expect_glm.
budworm <- course_data("budworm")
children <- transform(course_data("kyphosis"), y = as.integer(Kyphosis == "present"))
births <- course_data("birthwt")
exact <- glm.control(epsilon = 1e-14, maxit = 200)
fit <- glm(cbind(r, n - r) ~ sex + log(dose), binomial, budworm, control = exact)

grouped <- aggregate(cbind(r = low, n = 1) ~ smoke, births, sum)
expect("cl.group(births, 'low', ['smoke'])", grouped)
expect_glm("fit", fit)
expect("at_ten", predict(fit, data.frame(sex = 0, dose = 10), type = "response"))
expect("figures", c(deviance(fit), fit$null.deviance, df.residual(fit), logLik(fit), AIC(fit)))
expect("p_value", pchisq(deviance(fit), df.residual(fit), lower.tail = FALSE))
expect("pearson_p", pchisq(sum(residuals(fit, "pearson")^2), df.residual(fit), lower.tail = FALSE))
expect("corrected_p", p.adjust(0.037, "bonferroni", n = 6))
Q <- tcrossprod(coef(fit)) - 1.96^2 * vcov(fit)
expect("fieller", sort(Re(polyroot(c(Q[1, 1], 2 * Q[1, 3], Q[3, 3])))), rtol = 1e-4)
expect("steps.iloc[1]", as.data.frame(anova(update(fit, . ~ . - sex), fit, test = "Chisq"))[2, ])
expect("wald", confint.default(fit), rtol = 1e-4)
expect("profile", suppressMessages(confint(fit)), rtol = 1e-3)  # confint() interpolates
at <- predict(fit, data.frame(sex = 0, dose = 10), se.fit = TRUE)
expect("interval", plogis(at$fit + c(-1.96, 1.96) * at$se.fit), rtol = 1e-4)
dose <- MASS::dose.p(fit, cf = c(1, 3))
expect("dose[['estimate', 'se']]", c(dose, attr(dose, "SE")), rtol = 1e-4)
expect("residuals", c(residuals(fit), residuals(fit, "pearson")))
expect("leverage, cook", c(hatvalues(fit), cooks.distance(fit)), rtol = 1e-4)
expect("quasi.bse", sqrt(diag(vcov(update(fit, family = quasibinomial)))), rtol = 1e-4)
expect("probit.deviance", deviance(update(fit, family = binomial("probit"))))
scores <- fitted(glm(y ~ Start, binomial, children))
expect("auc", pROC::auc(children$y, scores, quiet = TRUE))
firth <- glm(HG ~ NV + PI + EH, binomial, course_data("endometrial"),
             method = brglm2::brglmFit, epsilon = 1e-10, maxit = 1000)
expect("penalised.params", coef(firth))

train <- subset(course_data("vowel"), split == "train")
z <- predict(MASS::lda(train[paste0("x", 1:10)], train$y), dimen = 2)$x
train[c("c1", "c2")] <- z %*% diag(-sign(colMeans(z[train$y == 1, ])))
vowels <- nnet::multinom(y ~ c1 + c2, train, maxit = 1000, reltol = 1e-15, trace = FALSE)
expect("-2 * vowels.llf", deviance(vowels))

housing <- transform(course_data("housing"), Sat = factor(Sat, c("Low", "Medium", "High")))
ordinal <- MASS::polr(Sat ~ Cont, housing, weights = Freq, control = list(reltol = 1e-15))
expect("zeta", ordinal$zeta)
expect("satisfied['estimate']", predict(ordinal, data.frame(Cont = "High"), type = "probs")[3])
expect("smoking", coef(converged_glm(low ~ smoke, births))[2])

admissions <- course_data("admissions")
counts <- xtabs(Freq ~ Gender + Admit, admissions)
expect("pearson.statistic", chisq.test(counts)$statistic)
expect("stdres", chisq.test(counts)$stdres)
expect("exact_p", fisher.test(counts)$p.value)
expect("gap_limits", prop.test(counts + 1, correct = FALSE)$conf.int)
expect("exact_limits", fisher.test(counts)$conf.int, rtol = 1e-3)  # R's search is that rough
expect("pooled", mantelhaen.test(xtabs(Freq ~ Gender + Admit + Dept, admissions))$estimate)
expect("mcnemar.pvalue", mcnemar.test(rbind(c(30, 15), c(5, 50)))$p.value)
library(survival)
matched <- clogit(case ~ spontaneous + induced + strata(stratum), course_data("infert"))
expect("matched.params", coef(matched))

by_age <- converged_glm(y ~ Age + Start, children)
expect("slopes", coef(by_age)[-1] * mean(dlogis(predict(by_age))))
births$race <- factor(births$race, c("white", "black", "other"))
by_race <- glm(low ~ race + smoke, binomial, births, control = exact)
expect("ratios.dropna()[['estimate', 'lower', 'upper']]",
       exp(cbind(coef(by_race), confint.default(by_race)))[-1, ], rtol = 1e-4)
means <- emmeans::emmeans(by_race, "smoke", counterfactuals = "smoke")
expect("means.table[['estimate', 'se']]", as.data.frame(summary(means))[2:3], rtol = 1e-4)
expect("means.difference[['estimate', 'se']]", as.data.frame(pairs(means, reverse = TRUE))[2:3], rtol = 1e-4)
k <- quantile(children$Age, c(0.05, 0.35, 0.65, 0.95))
curved <- converged_glm(y ~ splines::ns(Age, knots = k[2:3], Boundary.knots = k[c(1, 4)]), children)
expect("curved.fittedvalues", fitted(curved))
expect("smooth[:, 1]", lowess(fitted(by_age), children$y, iter = 0, delta = 0)$y)
bent <- converged_glm(y ~ Age + I(Age^2), children)
slope <- (coef(bent)[2] + 2 * coef(bent)[3] * children$Age) * dlogis(predict(bent))
expect("age_slope", mean(slope), rtol = 1e-5)  # a finite difference

insurance <- course_data("insurance")
quine <- course_data("quine")
claims <- converged_glm(Claims ~ Age + offset(log(Holders)), insurance, poisson)
expect("claims.fittedvalues", fitted(claims))
expect("expected", predict(claims, insurance[1, ], type = "response"))
expect("quasi_days.bse", sqrt(diag(vcov(converged_glm(Days ~ Eth, quine, quasipoisson)))), rtol = 1e-4)
expect("robust_days.bse", sqrt(diag(sandwich::vcovHC(converged_glm(Days ~ Eth, quine, poisson), "HC3"))), rtol = 1e-5)
negbin <- MASS::glm.nb(Days ~ Eth, quine)
expect("negbin.params", c(coef(negbin), 1 / negbin$theta))

visits <- course_data("wheeze")
plain <- glm(wheeze ~ smoke + age, binomial, visits, control = exact)
expect("robust", sandwich::vcovCL(plain, visits$child, cadjust = FALSE))
expect("reduced.bse", sqrt(diag(clubSandwich::vcovCR(plain, visits$child, "CR3"))), rtol = 1e-5)
# The two libraries estimate the correlation a little differently: see 21_clusters.R.
gee <- geepack::geeglm(formula(plain), binomial, visits, id = child, corstr = "exchangeable")
expect("gee.params, gee.bse", c(coef(gee), sqrt(diag(vcov(gee)))), rtol = 2e-4)
mixed <- lme4::glmer(wheeze ~ smoke + age + (1 | child), visits, binomial, nAGQ = 25)
expect("mixed.params", lme4::fixef(mixed), rtol = 1e-3)  # where glmer's search stops
expect("effects", lme4::ranef(mixed)$child, atol = 1e-3)
expect("age_test['p_value'].iloc[1]", anova(update(mixed, . ~ . - age), mixed)[2, "Pr(>Chisq)"], rtol = 1e-3)
cells <- reshape(admissions, direction = "wide", idvar = c("Dept", "Gender"), timevar = "Admit")
by_cell <- geepack::geeglm(cbind(Freq.Admitted, Freq.Rejected) ~ Gender, binomial, cells, id = factor(Dept))
expect("male['y']", coef(by_cell)[2])

# The imputations are random: 23_missing_data.R explains these tolerances. R's default
# method is no reference here: on these tied rows its slope for age varies by a fifth.
titanic <- type.convert(course_data("titanic_passengers"), as.is = FALSE)
copies <- mice::mice(titanic, m = 500, maxit = 1, method = "norm", seed = 1, printFlag = FALSE)
imputed <- summary(mice::pool(with(copies, glm(survived ~ sex + age + passengerClass, binomial))))
expect("np.log(imputed.dropna()['estimate'])", imputed$estimate[c(2, 4, 5, 3)], rtol = 0.06)
expect("(imputed['se'] / imputed['estimate']).dropna()", imputed$std.error[c(2, 4, 5, 3)], rtol = 0.09)

design <- survey::svydesign(~SDMVPSU, strata = ~SDMVSTRA, weights = ~WTMEC2YR, nest = TRUE, data = course_data("nhanes"))
cholesterol <- survey::svyglm(HI_CHOL ~ agecat, subset(design, RIAGENDR == 2), family = quasibinomial, epsilon = 1e-14)
expect("cholesterol.params, cholesterol.bse", c(coef(cholesterol), survey::SE(cholesterol)))

smokers <- course_data("nhefs")
with_sandwich <- function(fit) c(coef(fit), sqrt(diag(sandwich::vcovHC(fit, "HC0"))))
gap <- function(d) {
  e <- fitted(glm(quit ~ age + female, binomial, d, control = exact))
  coef(lm(died ~ quit, d, weights = ifelse(quit == 1, 1 / e, 1 / (1 - e))))[[2]]
}
left_out <- sapply(1:nrow(smokers), function(i) gap(smokers[-i, ]))
expect("ipw", gap(smokers))
# Python approximates each refit by one step.
expect("ipw_se", sqrt((nrow(smokers) - 1) * mean((left_out - mean(left_out))^2)), rtol = 1e-3)
log_risk <- glm(died ~ quit + age, poisson, smokers, control = exact)
expect("log_risk.params, log_risk.bse", with_sandwich(log_risk), rtol = 1e-4)

library(survival)
rossi <- course_data("rossi")
expect("survival.surv_prob", summary(survfit(Surv(week, arrest) ~ 1, rossi))$surv)
weeks <- survSplit(Surv(week, arrest) ~ ., rossi, cut = 1:51)
expect("hazard.params", coef(converged_glm(arrest ~ log(week) + fin, weeks, binomial("cloglog"))))
rossi$id <- 1:nrow(rossi)
jobs <- tmerge(rossi, rossi, id, y = event(week, arrest), job = tdc(first_job - 0.5))
jobs <- survSplit(Surv(tstart, tstop, y) ~ ., jobs, cut = 1:51, episode = "t")
expect("late.params", coef(converged_glm(y ~ log(t) + job + offset(log(tstop - tstart)), jobs, poisson)))
expect("cox.params", coef(coxph(Surv(week, arrest) ~ fin + age, rossi)))

# A penalised fit is as exact as its search.
sonar <- course_data("sonar")
bands <- scale(sonar[1:60]) * sqrt(208 / 207)
net <- function(...) coef(glmnet::glmnet(bands, sonar$Class == "M", "binomial", thresh = 1e-14, ...))[, 1]
expect("lasso.params", net(lambda = 0.05), atol = 2e-4)
expect("ridge.coef_[0]", net(alpha = 0, lambda = 0.1)[-1], atol = 1e-6)
launches <- transform(course_data("challenger"), t = (temperature - 70) / 10)
log_posterior <- function(b) {
  sum(dbinom(launches$failure, 1, plogis(b[1] + b[2] * launches$t), log = TRUE), dnorm(b, 0, 2.5, log = TRUE))
}
expect("mode", optim(c(0, 0), function(b) -log_posterior(b), method = "BFGS")$par, rtol = 1e-3)

expect("each_arm", power.prop.test(p1 = 0.3, p2 = 0.2, power = 0.8, tol = 1e-10)$n)
expect("power", power.prop.test(n = 100, p1 = 0.3, p2 = 0.2, strict = TRUE)$power)
