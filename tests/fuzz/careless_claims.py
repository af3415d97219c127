"""Random claims in several areas, by laws that are true and by laws that only look it."""

import re

from symbolic_it.core import terms as t
from symbolic_it.core.claims import Claim, Relation, relation
from symbolic_it.meaning.claims import read_claim

OPS = ("=", "=", "=", "<=", ">=", "<", ">", "!=")
A, B = t.Var("a"), t.Var("b")


def sin(x):
    return t.Fn("sin", (x,))


def cos(x):
    return t.Fn("cos", (x,))


def angle(random, depth=1):
    if depth == 0 or random.random() < 0.4:
        return random.choice((A, A, B, t.ONE, t.PI * random.randint(-25, 25) / random.choice((1, 2, 3, 4, 5, 6, 12))))
    x, y = angle(random, depth - 1), angle(random, depth - 1)
    return random.choice((x + y, x - y, x * y, -x, x * random.choice((2, 3, 9)), x / 2, x / y, t.ln(x), sin(x)))


def about_angles(random):
    x, y, sign = angle(random), angle(random), random.choice((1, -1))
    f, g = random.choice((sin, cos)), random.choice((sin, cos))
    lhs, rhs = random.choice(
        [
            *[(sin(x + y), sin(x) * cos(y) + sign * cos(x) * sin(y)), (f(-x), sign * f(x))],
            *[(cos(x + y), cos(x) * cos(y) + sign * sin(x) * sin(y)), (f(2 * x), 2 * sin(x) * cos(x))],
            *[(f(x) ** 2 + g(x) ** 2, t.ONE), (f(x) ** 3 / f(x), 1 - g(x) ** 2), (f(x) ** -2, 1 / (1 - g(x) ** 2))],
            *[(f(x + t.PI * random.randint(-4, 4) / 2), sign * g(x)), (f(x), t.as_term(sign)), (f(x), t.ZERO)],
            *[(t.Pow(1 - g(x) ** 2, t.ONE / 2, "root"), f(x)), (t.Fn("abs", (f(x),)) ** 2, f(x) ** 2), (f(x), x)],
            *[(t.ln(f(x) ** 2), 2 * t.ln(f(x))), (t.Derivative(f(x), A), sign * g(x) * t.Derivative(x, A))],
            *[(t.Limit((A,), t.ZERO, f(x) / A, "both"), t.ONE), (t.Limit((A,), t.INFINITY, f(x), "both"), t.ZERO)],
        ]
    )
    bounds = [relation(letter, random.choice(OPS[3:]), random.choice((0, 1))) for letter in (A, B)]
    return Claim(Relation(lhs, random.choice(OPS), rhs), tuple(b for b in bounds if random.random() < 0.3))


def event(random, depth=1):
    if depth == 0 or random.random() < 0.5:
        return random.choice("AABBC") + random.choice(("", "", "^c"))
    sign = random.choice((r"\cup", r"\cap", r"\setminus"))
    return f"({event(random, depth - 1)} {sign} {event(random, depth - 1)})"


EVENT_LAWS = [
    (r"P(#1 \cup #2)", r"P(#1) + P(#2) - P(#1 \cap #2)"),
    (r"P(#1 \cup #2)", "P(#1) + P(#2)"),
    (r"P(#1 \cap #2)", "P(#1) P(#2)"),
    (r"P(#1 \setminus #2)", "P(#1) - P(#2)"),
    (r"P(#1 \cap #2)", r"P(#1 \mid #2) P(#2)"),
    (r"P(#1 \cup #2 \mid #3)", r"1 - P(\overline{#1} \cap \overline{#2} \mid #3)"),
    (r"P(#1 \mid #2) + P(#1 \mid \overline{#2})", "1"),
    (r"P(#1 \cap #2)", "P(#3)"),
]
EVENT_HYPOTHESES = [r"A \subseteq B", r"A \cap B = \emptyset", r"A \perp B", r"C = A \cup B", "P(A) = 0.5", "P(B) > 0"]


def about_events(random):
    text = f" {random.choice(OPS[:-1])} ".join(random.choice(EVENT_LAWS))
    for place in "123":
        text = text.replace(f"#{place}", event(random))
    about_it = [hypothesis for hypothesis in EVENT_HYPOTHESES if "C" in text or "C" not in hypothesis]
    return read_claim(text, random.sample(about_it, random.choice((0, 0, 1, 1, 2))))[0]


CONVEX_LAWS = [
    (r"f(\frac{#1 + #2}{2})", r"\frac{f(#1) + f(#2)}{2}"),
    ("f(t #1 + (1 - t) #2)", "t f(#1) + (1 - t) f(#2)"),
    ("f(#1 + #2)", "f(#1) + f(#2)"),
    ("f(#1) + f(-#1)", "2 f(0)"),
    (r"f(\mathbb{E}[#1 X])", r"\mathbb{E}[f(#1 X)]"),
    (r"f(\sum_x p(x) g(x))", r"\sum_x p(x) f(g(x))"),
    (r"f(\sum_x p(x) g(x))", r"\sum_x q(x) f(g(x))"),
    (r"f(\frac{1}{n} \sum_{i=1}^n a_i)", r"\frac{1}{n} \sum_{i=1}^n f(a_i)"),
    ("f(1)", r"\sum_x q(x) f(\frac{p(x)}{q(x)})"),
]
CONVEX_HYPOTHESES = [r"0 \le t \le 1", "0 < t < 1", "t > 0", "a > 0", "b > 0", "a < b", "q(x) > 0", "g(x) > 0"]


def about_convex_functions(random):
    text = f" {random.choice(('<=', '<=', '>=', '<', '='))} ".join(random.choice(CONVEX_LAWS))
    for place in "12":
        text = text.replace(f"#{place}", random.choice(("a", "a", "b", "b", "2", "(a - b)", "a^2", "(-1)")))
    shape = random.choice(("convex", "convex", "strictly convex", "concave"))
    interval = random.choice(("", "", "", r"(0, \infty)", "[0, 1]"))
    curvature = rf"f \text{{ is {shape} on }} {interval}" if interval else rf"f \text{{ is {shape}}}"
    return read_claim(text, [curvature, *random.sample(CONVEX_HYPOTHESES, random.choice((0, 1, 2, 3)))])[0]


# Each `?` is the right choice, which comes first, or else one beside it.
RANGE_LAWS = [
    (r"\sum_{i=1}^n #(i)", r"\sum_{i=1}^m #(i) + \sum_{i=m?}^n #(i)", (" + 1", "", " + 2")),
    (r"\sum_{i=0}^n #(i)", r"\sum_{i=?}^n #(n - i)", ("0", "1")),
    (r"\sum_{i=m}^{n + m} #(i - m)", r"\sum_{i=0}^{n?} #(i)", ("", " - 1", " + m")),
    (r"\sum_{i=1}^n #(i)", r"\sum_{i=1}^{?} #(i)", ("m", r"\lfloor n/2 \rfloor", "n + m")),
    (r"\sum_{i=m}^n #(i)", r"#(m) + \sum_{i=m?}^n #(i)", (" + 1", "")),
    (r"\sum_{i=0}^n \binom{n}{i} x^i y^{n - i}", "(x ? y)^n", ("+", "-")),
    (r"\sum_{i=0}^n \binom{n}{i} x^i (1 - x)^{n?}", "1", (" - i", " - i + 1", " + i")),
    (r"\sum_{z : p(z) \ge x} p(z)", r"\sum_{z : p(z) ? x} x", (r"\ge", ">", "<")),
    (r"\prod_{i=1}^n \sqrt{#(i)^2}", r"?\prod_{i=1}^n #(i)", ("", "-")),
    (r"\prod_{i=1}^n |#(i)|^{?}", r"|\prod_{i=1}^n #(i)|^{?}", ("1/2", "1", "-1/2", "3/2")),
    ("x^y x^z", "x^{y ? z}", ("+", "-", "")),
    (r"\sum_{i=1}^n x^i x^{?m}", r"\sum_{i=1}^n x^{i + ?m}", ("1", "(-1)")),
]
TERMS = ("a_{@}", "a_{@}", "(a_{@}^2)", "(x^{@} a_{@})", "(a_{@} b_{@ + 1})", "((@) a_{@})", r"(\ln a_{@})")
RANGE_HYPOTHESES = [r"m \le n", r"m \le n", "m < n", r"a_i \ge 0", "a_i > 0", "x > 0", r"0 \le x \le 1", "y < 0"]


def about_ranges(random):
    left, right, choices = random.choice(RANGE_LAWS)
    text, term = f"{left} {random.choice(OPS[:-1])} {right}", random.choice(TERMS)
    text = text.replace("?", choices[0] if random.random() < 0.5 else random.choice(choices))
    text = re.sub(r"#\((.*?)\)", lambda place: term.replace("@", place[1]), text)
    about_it = [hypothesis for hypothesis in RANGE_HYPOTHESES if "m" not in hypothesis or re.search(r"\bm\b", text)]
    return read_claim(text, random.sample(about_it, random.choice((0, 1, 1, 2))))[0]


MAKERS = {
    "angles": about_angles,
    "events": about_events,
    "convex functions": about_convex_functions,
    "ranges and powers": about_ranges,
}
