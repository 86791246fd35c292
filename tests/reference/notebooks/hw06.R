lizards <- with(course_data("lizards"), data.frame(
  high = +(height == ">=5ft"), thick = +(diameter == ">2in"), sunny = +(light == "sunny"),
  time, r = grahami, n = grahami + opalinus
))
fit <- function(terms, data = lizards) {
  converged_glm(as.formula(paste("cbind(r, n - r) ~", terms)), data)
}
MAIN <- "high + thick + sunny + time"
main <- fit(MAIN)
perch <- fit("high + thick + sunny")

other <- expand.grid(site = factor(1:3), diet = factor(1:5), mass = 1:2)
size <- function(formula) ncol(model.matrix(formula, other))
base <- size(~ site + diet + mass)
expect("degrees", c(
  base - size(~ site + mass), size(~ site * mass + diet) - base, size(~ site * diet + mass) - base
))

test <- anova(perch, main, test = "Chisq")
expect("lr_test(perch_only.llf, main.llf, 4, 6)", c(test$Deviance[2], test$`Pr(>Chi)`[2]))
expect("time_drops", c(deviance(fit("1")) - deviance(fit("time")), test$Deviance[2]))
expect("time_p", test$`Pr(>Chi)`[2])
expect("aic_changes", sapply(
  c("+ high:sunny", "+ high:time"), \(term) AIC(fit(paste(MAIN, term))) - AIC(main)
))

singles <- lizards[rep(seq_len(nrow(lizards)), lizards$n), ]
singles <- transform(singles, r = +(sequence(lizards$n) <= r), n = 1)
expect("explained", sapply(list(main, fit(MAIN, singles)), \(f) 1 - f$deviance / f$null.deviance))

sun <- subset(lizards, sunny == 1)
rise <- function(b) deviance(fit(sprintf("offset(%.15g * high)", b), sun)) - deviance(fit("high", sun))
expect("[rise(*columns, b) for b in (0, 5)]", c(rise(0), rise(5)))
limit <- function(range) uniroot(\(b) rise(b) - qchisq(0.95, 1), range, tol = 1e-12)$root
expect("odds_interval", exp(c(limit(c(0, 2.4)), limit(c(2.5, 8)))))

# With two groups, Firth's penalty is the same as adding a half to each of the four counts.
halves <- transform(aggregate(cbind(r, n) ~ high, sun, sum), r = r + 0.5, n = n + 1)
expect("by_firth", exp(suppressWarnings(profile_limits(fit("high", halves), 0.95))["high", ]))

birds <- na.omit(subset(course_data("penguins"), species != "Gentoo"))
both <- converged_glm(species == "Chinstrap" ~ bill_depth_mm + sex, birds)
expect("sex_drop", deviance(converged_glm(species == "Chinstrap" ~ bill_depth_mm, birds)) - deviance(both))
