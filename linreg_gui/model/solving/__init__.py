"""From a design and a target to coefficients, by least squares or by reweighting it."""
