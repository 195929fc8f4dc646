"""What the peers are asked to do. Each script takes the CSV file as its argument."""

_R_READ = """
suppressMessages(library(data.table)); setDTthreads(0)
path <- commandArgs(TRUE)[1]
"""
R_FIT = (
    _R_READ
    + """
cat(system.time(s <- summary(lm(y ~ ., fread(path))))[["elapsed"]])
"""
)
# Base R has no robust errors, VIF or these tests, so they are written as the usual packages compute them.
R_DIAGNOSTICS = (
    _R_READ
    + """
d <- fread(path)
cat(system.time({
  m <- lm(y ~ ., d); s <- summary(m); x <- model.matrix(m); e <- residuals(m); f <- fitted(m)
  a1 <- anova(m); a2 <- coef(s)[, 3]^2; vif <- diag(solve(cov2cor(vcov(m)[-1, -1])))
  i <- lm.influence(m, do.coef = FALSE); h <- i$hat
  rows <- list(rstandard(m, i), rstudent(m, i), cooks.distance(m, i), dffits(m, i), sum((e / (1 - h))^2))
  bread <- s$cov.unscaled
  hc <- lapply(list(e, e / sqrt(1 - h), e / (1 - h)), function(u) bread %*% crossprod(x * u) %*% bread)
  bp <- lm.fit(x, e^2); reset <- lm.fit(cbind(x, f^2, f^3), d$y); dw <- sum(diff(e)^2) / sum(e^2)
})[["elapsed"]])
"""
)
STATSMODELS_FIT = """
import sys, pandas, statsmodels.api as sm
d = pandas.read_csv(sys.argv[1])
print(sm.OLS(d.pop("y"), sm.add_constant(d)).fit().summary2())
"""
# Its variance_inflation_factor and externally studentised residuals refit many times, so they are left out.
STATSMODELS_DIAGNOSTICS = """
import sys, time, pandas, statsmodels.api as sm
from statsmodels.stats import diagnostic, stattools
d = pandas.read_csv(sys.argv[1])
y, x = d.pop("y").to_numpy(), sm.add_constant(d).to_numpy()
start = time.perf_counter()
m = sm.OLS(y, x).fit()
i = m.get_influence()
_ = m.pvalues, i.cooks_distance, i.dffits_internal, i.ess_press, m.HC0_se, m.HC1_se, m.HC2_se, m.HC3_se
_ = diagnostic.het_breuschpagan(m.resid, x), stattools.durbin_watson(m.resid), diagnostic.linear_reset(m, 3)
print(time.perf_counter() - start)
"""

_LEAVE_WHEN_PAINTED = """
def leave_when_painted():
    import os, pyqtgraph as pg
    paint = pg.GraphicsView.paintEvent
    def painted(view, event):
        paint(view, event)
        pg.QtCore.QTimer.singleShot(0, lambda: os._exit(0))
    pg.GraphicsView.paintEvent = painted
"""
BARE_WINDOW = (
    _LEAVE_WHEN_PAINTED
    + """
import pyqtgraph as pg
leave_when_painted()
app = pg.mkQApp()
window = pg.PlotWidget()
window.plot([1, 2, 3], symbol="o")
window.resize(1280, 720)
window.show()
app.exec()
"""
)
# The app freezes the collector just before its event loop. Watching from there keeps its order of imports.
OUR_WINDOW = (
    _LEAVE_WHEN_PAINTED
    + """
import gc
from linreg_gui.gui.launch import main
freeze = gc.freeze
gc.freeze = lambda: (freeze(), leave_when_painted())
main([])
"""
)
