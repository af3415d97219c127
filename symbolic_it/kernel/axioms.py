"""Everything that the kernel takes as known, beyond the arithmetic of real numbers, finite sums, `exp` and `ln`."""

from enum import StrEnum


class Axiom(StrEnum):
    DERIVATIVES = "the derivatives of powers, exp, ln and gamma, with the sum, product and chain rules"
    MIXED_PARTIALS = "a law is smooth in its parameters, so its mixed partial derivatives agree"
    MEAN_VALUE = "the mean value theorem"
    LIMITS = "Taylor's theorem, the algebra of limits, and t^a ln t -> 0 as t -> 0 for a > 0"
    BALLS = "the enclosures of flint's ball arithmetic"
    ROUNDING = "x <= ceil(x) < x + 1 and x - 1 < floor(x) <= x"
    GAMMA = "gamma(x + 1) = x gamma(x) > 0 for x > 0, gamma(1) = 1, gamma(1/2)^2 = pi, and digamma = (ln gamma)'"
    ANGLES = "the addition formulas and derivatives of sin and cos, sin^2 + cos^2 = 1, and their values at pi/12"
    INTEGRALS = "linearity, monotonicity, Fubini's theorem and affine changes of variable for integrals and series"
    GEOMETRIC_MOMENTS = "the moments of the geometric law (the geometric series)"
    POISSON_MOMENTS = "the moments of the Poisson law (the exponential series)"
    BINOMIAL_MOMENTS = "the moments of the binomial law (the binomial theorem)"
    ANTIDERIVATIVES = "the integrals of x^s and of exp(c x)"
    GAMMA_MOMENTS = "the moments and the mean logarithm of the gamma and beta laws (Euler's integrals)"
    MATRICES = "the algebra of matrices, traces and definite forms, and the derivatives of inverses and determinants"
    DETERMINANTS = "det AB = det A det B, det A^T = det A, det(I + AB) = det(I + BA), and that of a diagonal matrix"
    NORMAL_VECTORS = "the moments of a normal vector (Isserlis's theorem)"
    NORMAL_MOMENTS = "the moments of the normal law (Gauss's integral)"
