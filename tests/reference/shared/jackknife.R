# A weighted risk difference and its jackknife standard error. `weigh` turns scores into
# weights. The scores without each row come from one step of weighted least squares.
jackknife <- function(exposure, y, weigh) {
  x <- exposure$y
  Z <- model.matrix(exposure)
  e <- fitted(exposure)
  working <- predict(exposure) + (x - e) / (e * (1 - e))
  changes <- dfbeta(lm(working ~ 0 + Z, weights = e * (1 - e)))
  gap <- function(v) weighted.mean(y, v * x) - weighted.mean(y, v * (1 - x))
  left_out <- sapply(seq_along(x), function(i) {
    gap(replace(weigh(plogis(drop(Z %*% (coef(exposure) - changes[i, ])))), i, 0))
  })
  c(gap(weigh(e)), sd(left_out) * (length(x) - 1) / sqrt(length(x)))
}
