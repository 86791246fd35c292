source("tests/reference/shared/vowel_model.R", local = TRUE)

for (name in c("beta", "fit.params")) expect(name, t(coef(fit)), atol = 1e-5)
for (name in c("se", "fit.bse")) expect(name, matrix(sqrt(diag(vcov(fit))), 3), 1e-5)
expect("V[:6]", vcov(fit)[1:6, ], atol = 1e-6)
expect("deviance, -2 * fit.llf", rep(deviance(fit), 2))
expect("first['p']", fitted(fit)[1, ], atol = 1e-6)

hid <- confint(fit)[-1, , 1]
expect("ratios[['lower', 'upper']].head(2)", exp(hid), rtol = 1e-5)

from_heard <- converged_multinom(relevel(factor(y), "11") ~ c1 + c2, train)
expect("from_heard.params", t(coef(from_heard)), atol = 1e-5)

full <- converged_multinom(reformulate(inputs, "y"), train)
expect("-2 * full.llf", deviance(full))
posteriors <- list(
  predict(full, vowel, "probs"),
  predict(lda, vowel[inputs])$posterior,
  predict(MASS::qda(train[inputs], train$y), vowel[inputs])$posterior
)
wrong <- sapply(posteriors, max.col, "first") != vowel$y
expect("error_rates", cbind(colMeans(wrong[is_train, ]), colMeans(wrong[!is_train, ])))

curved <- converged_multinom(y ~ c1 * c2 + I(c1^2) + I(c2^2), train)
deviance_on <- function(model, rows) {
  -2 * sum(log(predict(model, rows, "probs")[cbind(seq_len(nrow(rows)), rows$y)]))
}
expect("on_train", sapply(list(fit, curved), deviance_on, train), rtol = 1e-5)
expect("on_test", sapply(list(fit, curved), deviance_on, vowel[!is_train, ]), rtol = 1e-4)

smaller <- converged_multinom(y ~ c1, train)
extra <- residuals(lm(c2 ~ c1, train))
scores <- rowsum((diag(11)[train$y, ] - fitted(smaller)) * extra, train$speaker)
expect("scores", scores, atol = 1e-4)
# R tries every choice of signs. Allow four standard errors of the lesson's 20,000 draws.
every <- as.matrix(expand.grid(rep(list(c(1, -1)), 8)))
lengths <- rowSums((every %*% scores)^2)
p <- mean(lengths >= lengths[1])
expect("p_c2", p, 0, 4 * sqrt(p * (1 - p) / 20000))
