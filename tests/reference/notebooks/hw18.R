women <- transform(course_data("swiss_labour"),
  y = as.integer(participation == "yes"), foreign = as.integer(foreign == "yes")
)
model <- y ~ income + age + I(age^2) + education + youngkids + oldkids + foreign
fit <- converged_glm(model, women)
crossed <- converged_glm(update(model, . ~ . + youngkids:foreign), women)
beta <- coef(fit)

se_of <- function(g) {
  slopes <- numDeriv::grad(g, beta)
  sqrt(drop(slopes %*% vcov(fit) %*% slopes))
}
risk <- function(b, ...) mean(plogis(model.matrix(model, transform(women, ...)) %*% b))

expect("slopes", 1.4 * dlogis(qlogis(c(0.5, 0.1))))
income <- function(b) b[2] * mean(dlogis(model.matrix(fit) %*% b))
expect("average_slope(fit.model.exog, fit.params.to_numpy(), 1)", income(beta))
expect("income_effect", c(income(beta), se_of(income)), rtol = 1e-4)
expect("age_slope", mean((beta[3] + 2 * beta[4] * women$age) * dlogis(predict(fit))), rtol = 1e-4)
expect("risks", c(risk(beta, foreign = 0), risk(beta, foreign = 1)))
child <- function(b) risk(b, youngkids = 1) - risk(b, youngkids = 0)
each <- function(kids) predict(fit, transform(women, youngkids = kids), type = "response")
sampling <- var(each(1) - each(0)) / nrow(women)
expect("child_effect", c(child(beta), sqrt(se_of(child)^2 + sampling)), rtol = 1e-4)

her <- data.frame(income = 11, age = 6, education = 9, youngkids = 0, oldkids = 0, foreign = 0)
link <- predict(fit, her, se.fit = TRUE)
expect("limits", plogis(link$fit + qnorm(c(0.025, 0.975)) * link$se.fit), rtol = 1e-4)

corner <- function(nation, kids) {
  mean(predict(crossed, transform(women, foreign = nation, youngkids = kids), type = "response"))
}
expect("double_difference", corner(1, 1) - corner(1, 0) - corner(0, 1) + corner(0, 0))

larger <- converged_glm(update(model, . ~ . + I(youngkids^2) + I(oldkids^2) + age:foreign), women)
expect("larger_p", anova(fit, larger, test = "LRT")[2, "Pr(>Chi)"])
with_kids <- function(kids) mean(predict(larger, transform(women, youngkids = kids), type = "response"))
expect("first_child['estimate']", with_kids(1) - with_kids(0))
