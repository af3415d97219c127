r"""The standard quantities: how they are named, and the formulas that are right for them.

A formula here is a pattern. Its letters stand for different parts of what an author wrote:

    a b c m n p x   a letter, an entry or a call
    r               one of those, or a sum of terms
    u_i v_i w_i     an entry or a mass that varies with the index of the sum
    d_i             a difference that does, or a residual such as `e_i`
    z_i, z_k        anything that does, and the same at a free index

`\sum_i` stands for the author's own sum, or run of sums.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    QUANTITY = auto()  # its name leads straight to the formula
    FUNCTION = auto()  # the same, and the left side is a function of one letter
    LAW = auto()  # the paragraph names the family, and the left side is a mass or a density


@dataclass(frozen=True)
class Standard:
    name: str
    kind: Kind
    words: str  # a regular expression, in any case
    symbol: str  # one for the left side, without fonts, braces, backslashes, spaces and arguments
    formulas: tuple[str, ...]
    free_constants: bool = False  # authors scale or shift it as they please, so another number is no slip


def _averaged(*bodies: str) -> tuple[str, ...]:
    factors = ("", r"\frac{1}{n}", r"\frac{1}{2}", r"\frac{1}{2n}")
    return tuple(rf"{factor} \sum_i ({body})" for body in bodies for factor in factors)


def _normal(variance: str, factor: str = "1") -> tuple[str, ...]:
    scale = rf"\frac{{{factor}}}{{\sqrt{{2 \pi {variance}}}}}"
    return (rf"{scale} e^{{-\frac{{r^2}}{{2 {variance}}}}}",)


def _log_normal(variance: str) -> tuple[str, ...]:
    return _normal(variance, "1/x")


# These families share their names with a function, a series or a transform.
_OF_CHANCE = r"(?=ly distributed|\W*\(|\W+(distribution|law|density|pdf|pmf|mass|random|variable|noise|prior))"
_SPREADS = (r"\cdot 1", "a", "a^2", r"\cdot a^{-1}", r"\cdot a^{-2}")  # a variance, a deviation or a precision
_VARIANCES = (
    *(rf"\frac{{1}}{{{count}}} \sum_i d_i^2" for count in ("n", "n - 1", "n - 2", "n + 1")),
    r"\frac{1}{n^2} \sum_i d_i^2",  # of a mean
    r"\sum_i u_i d_i^2",
    r"\sum_i u_i^2 d_i^2",
    r"\frac{1}{n} \sum_i u_i^2 - m^2",
    r"\sum_i u_i v_i^2 - m^2",
    r"\frac{(n - 1) a^2 + (m - 1) b^2}{n + m - 2}",
    r"\frac{(n - 1) a + (m - 1) b}{n + m - 2}",
)
_DEVIATIONS = tuple(rf"\sqrt{{{variance}}}" for variance in _VARIANCES)
_SQUARED_ERRORS = (*_averaged("d_i^2"), *_VARIANCES[1:3])
_BINARY_ENTROPY = r"-p \log p - (1 - p) \log(1 - p)"
_FROM_STANDARD_NORMAL = (r"a^2 + m^2 - 1 - \log(a^2)", r"a + m^2 - 1 - \log a", r"e^a + m^2 - 1 - a")

STANDARDS = (
    Standard(
        "the normal density",
        Kind.LAW,
        r"normal\b|gauss|正态|高斯|正規分布|ガウス|정규|가우시안",
        "N",
        tuple(
            formula
            for spread in _SPREADS
            for formula in (*_normal(spread), *_normal(spread, "2"), *_log_normal(spread))  # 2 for the half-normal
        ),
    ),
    Standard(
        "the Poisson mass",
        Kind.LAW,
        "poisson|泊松|ポアソン|포아송",
        "Pois?(son)?",
        (r"\frac{a^x e^{-a}}{x!}", r"\frac{(a b)^x e^{-a b}}{x!}"),
    ),
    Standard(
        "the binomial mass",
        Kind.LAW,
        f"binomial{_OF_CHANCE}|二[项項]分布|이항 ?분포",
        "Bin(om(ial)?)?",
        (
            r"\binom{n}{x} p^x (1 - p)^{n - x}",
            r"\binom{n}{x} (1 - p)^x p^{n - x}",
            r"\binom{n}{x} p^x a^{n - x}",
            r"\binom{n + x}{x} p^x (1 - p)^n",
            r"\binom{n + x}{x} (1 - p)^x p^n",
        ),
    ),
    Standard(
        "the Bernoulli mass",
        Kind.LAW,
        "bernoulli|伯努利|ベルヌーイ|베르누이",
        "Ber(n(oulli)?)?",
        (r"p^x (1 - p)^{1 - x}", r"(1 - p)^x p^{1 - x}", r"p^x a^{1 - x}"),
    ),
    Standard(
        "the geometric mass",
        Kind.LAW,
        f"geometric{_OF_CHANCE}|几何分布|幾何分布|기하 ?분포",
        "Geo(m(etric)?)?",
        (r"(1 - p)^{x - 1} p", r"(1 - p)^x p", r"p^{x - 1} (1 - p)", r"p^x (1 - p)"),
        free_constants=True,
    ),
    Standard(
        "the exponential density",
        Kind.LAW,
        f"(?<!double[- ])exponential{_OF_CHANCE}|(?<![双重])指数分布|지수 ?분포",
        "Exp(on(ential)?)?",
        (r"a e^{-a x}", r"\frac{1}{a} e^{-x / a}", r"\frac{a}{2} e^{-a x / 2}", r"2 a e^{-2 a x}"),
    ),
    Standard(
        "the Laplace density",
        Kind.LAW,
        f"(laplac(e|ian)|double[- ]exponential){_OF_CHANCE}|(双指数|二重指数|拉普拉斯|ラプラス)分布|라플라스 ?분포",
        "Lap(lace)?",
        (r"\frac{1}{2 b} e^{-|r| / b}", r"\frac{b}{2} e^{-b |r|}"),
    ),
    Standard(
        "the gamma density",
        Kind.LAW,
        r"(?<!\\)gamma|伽[马玛]|ガンマ|감마",
        "Gam?(ma)?",
        (
            r"\frac{b^a}{\Gamma(a)} x^{a - 1} e^{-b x}",
            r"\frac{1}{b^a \Gamma(a)} x^{a - 1} e^{-x / b}",
            r"\frac{b^a}{\Gamma(a)} x^{-a - 1} e^{-b / x}",
            r"\frac{1}{b^a \Gamma(a)} x^{-a - 1} e^{-1 / (b x)}",
        ),
    ),
    Standard(
        "the beta density",
        Kind.LAW,
        r"(?<!\\)beta|贝塔|ベータ|베타",
        "Beta",
        (r"\frac{\Gamma(a + b)}{\Gamma(a) \Gamma(b)} x^{a - 1} (1 - x)^{b - 1}",),
    ),
    Standard(
        "the sigmoid",
        Kind.FUNCTION,
        "sigmoid|logistic function|シグモイド|시그모이드",
        "sigma|[Ss]igm(oid)?|expit|logistic",
        (
            r"\frac{1}{1 + e^{-x}}",
            r"\frac{1}{1 + e^{-2 x}}",
            r"\frac{1 - e^{-x}}{1 + e^{-x}}",
            r"\frac{e^x - e^{-x}}{e^x + e^{-x}}",
        ),
        free_constants=True,
    ),
    Standard(
        "the hyperbolic tangent",
        Kind.FUNCTION,
        "tanh|hyperbolic tangent|双曲正切",
        "[Tt]anh",
        (r"\frac{e^x - e^{-x}}{e^x + e^{-x}}",),
    ),
    Standard("the logit", Kind.FUNCTION, "logit|log[- ]odds", "[Ll]ogit", (r"\log \frac{x}{1 - x}",)),
    Standard("the softplus", Kind.FUNCTION, "softplus", "[Ss]oft[Pp]lus", (r"\log(1 + e^x)",)),
    Standard(
        "the softmax",
        Kind.QUANTITY,
        "soft-?max|ソフトマックス|소프트맥스",
        r"[Ss]oft[Mm]ax(_\w)?",
        (r"\frac{e^{z_k}}{\sum_i e^{z_i}}",),
    ),
    Standard("the variance", Kind.QUANTITY, "", r"(hat)?(s|S|sigma)(_\w+)?\^2", _VARIANCES, free_constants=True),
    # People say "variance" and then give the deviation.
    Standard(
        "the variance",
        Kind.QUANTITY,
        r"\bvariance|(?<!协)方差|(?<!共)分散|(?<!공)분산",
        "",
        (*_VARIANCES, *_DEVIATIONS),
        free_constants=True,
    ),
    Standard(
        "the standard deviation",
        Kind.QUANTITY,
        "standard deviation|标准差|標準偏差|표준 ?편차",
        "SD|sd|std",
        _DEVIATIONS,
        free_constants=True,
    ),
    Standard(
        "the mean squared error",
        Kind.QUANTITY,
        r"mean[- ]squared?[- ]error|\bMSE\b|均方误差|平均二乗誤差|평균 ?제곱 ?오차",
        r"(\w_)?(MSE|mse)(_\w+)?",
        _SQUARED_ERRORS,
        free_constants=True,
    ),
    Standard(
        "the root mean squared error",
        Kind.QUANTITY,
        r"root[- ]mean[- ]squared?[- ]error|\bRMSE\b|均方根误差",
        "RMSE|rmse",
        tuple(rf"\sqrt{{{error}}}" for error in _SQUARED_ERRORS),
        free_constants=True,
    ),
    Standard(
        "the residual sum of squares",
        Kind.QUANTITY,
        "residual sum of squares|sum of squared (errors|residuals)|残差平方和",
        "RSS|SSE",
        _SQUARED_ERRORS,
        free_constants=True,
    ),
    Standard(
        "the coefficient of determination",
        Kind.QUANTITY,
        "coefficient of determination|决定系数|決定係数|결정 ?계수",
        r"R\^2",
        (r"1 - \frac{\sum_i (u_i - v_i)^2}{\sum_i (u_i - m)^2}", r"\frac{\sum_i (v_i - m)^2}{\sum_i (u_i - m)^2}"),
    ),
    Standard(
        "the cross-entropy",
        Kind.QUANTITY,
        "cross[- ]?entropy|log[- ]loss|交叉熵|交差エントロピー|(교차|크로스) ?엔트로피",
        r"(\w_)?B?CE|(Binary)?Cross-?[Ee]ntropy([Ll]oss)?",
        (
            r"-a \log p - (1 - a) \log(1 - p)",
            *_averaged(r"-u_i \log v_i", r"-u_i \log v_i - (1 - u_i) \log(1 - v_i)"),
        ),
        free_constants=True,
    ),
    Standard(
        "the entropy",
        Kind.QUANTITY,
        r"(?<!cross.)(?<!relative.)\bentropy(?! loss)|(?<![叉对])熵|(?<![差対])エントロピー",
        "[Ee]nt(ropy)?",
        (r"-\sum_i u_i \log u_i", _BINARY_ENTROPY),
    ),
    Standard(
        "the mutual information",
        Kind.QUANTITY,
        "mutual information|互信息|相互情報量|상호 ?정보량?",
        "MI",
        (r"\sum_i u_i \log \frac{u_i}{v_i w_i}", r"\sum_i u_i \log \frac{v_i}{w_i}"),
    ),
    Standard(
        "the Kullback-Leibler divergence",
        Kind.QUANTITY,
        r"\bKL\b|kullback.{1,3}leibler|relative entropy|相对熵|KL ?散度",
        r"(D_?)?KL",
        (
            r"\sum_i u_i \log \frac{u_i}{v_i}",
            r"p \log \frac{p}{a} + (1 - p) \log \frac{1 - p}{1 - a}",
            r"\log \frac{b}{a} + \frac{a^2 + (m - n)^2}{2 b^2} - \frac{1}{2}",
            r"\frac{1}{2} \log \frac{b}{a} + \frac{a + (m - n)^2}{2 b} - \frac{1}{2}",
            *(rf"\frac{{1}}{{2}} ({body})" for body in _FROM_STANDARD_NORMAL),
            r"\frac{1}{2} \sum_i (u_i^2 + v_i^2 - 1 - \log(u_i^2))",
            r"\frac{1}{2} \sum_i (u_i + v_i^2 - 1 - \log u_i)",
        ),
    ),
)
