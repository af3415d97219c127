"""The spellings that the reader knows, each mapped to one canonical form."""

from __future__ import annotations


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name, spellings in groups.items() for spelling in spellings.split()}


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


RELATIONS = _table(
    {
        "=": r"= == \eq \equal",
        ":=": r":= \coloneqq \coloneq \triangleq \defeq \eqdef \triangleeq ≔ ≜ ≝",
        r"\equiv": r"\equiv ≡",
        r"\doteq": r"\doteq ≐",
        "=:": r"=: \eqqcolon ≕",
        "!=": r"\ne \neq ≠",
        "<": r"< \lt \lneq",
        ">": r"> \gt \gneq",
        "<=": r"<= \le \leq \leqslant \leqq ≤ ⩽ ≦",
        ">=": r">= \ge \geq \geqslant \geqq ≥ ⩾ ≧",
        r"\approx": r"\approx \simeq \cong \approxeq \thickapprox \fallingdotseq ≈ ≃ ≅ ≒",
        r"\propto": r"\propto \varpropto ∝",
        r"\ll": r"\ll \lesssim ≪",
        r"\gg": r"\gg \gtrsim ≫",
        r"\asymp": r"\asymp",
        **{name: name for name in (r"\succeq", r"\preceq", r"\succ", r"\prec")},
        r"\sim": r"\sim \thicksim \backsim ∼",
        r"\in": r"\in ∈",
        r"\notin": r"\notin ∉",
        r"\to": r"-> <-> \to \rightarrow \longrightarrow \leftrightarrow \longleftrightarrow → ⟶ ↔",
        r"\downarrow": r"\downarrow \searrow",
        r"\uparrow": r"\uparrow \nearrow",
        r"\perp": r"\perp \bot \indep \independent \Perp \ci \upmodels ⊥ ⟂ ⫫",
        r"\subset": r"\subset \subseteq \subsetneq ⊂ ⊆",
        r"\supset": r"\supset \supseteq \supsetneq ⊃ ⊇",
        r"\ni": r"\ni ∋",
        r"\mapsto": r"\mapsto \longmapsto ↦",
        r"\gets": r"\gets \leftarrow \longleftarrow ←",
    }
)
CONNECTIVES = _table(
    {
        "implies": r"=> \Rightarrow \implies \Longrightarrow ⇒ ⟹",
        "iff": r"<=> \Leftrightarrow \iff \Longleftrightarrow ⇔ ⟺",
        "if": r"\Leftarrow \impliedby \Longleftarrow ⇐",
        "for": r"\forall ∀",
        "exists": r"\exists ∃",
        "and": r"\land \wedge ∧",
        "or": r"\lor \vee ∨",
        "so": r"\therefore ∴",
        "since": r"\because ∵",
    }
)
# What the words of a `\text` mean between two formulas; the first pattern that matches counts.
PHRASES = (
    ("equality", r"\bequality\b|等号"),
    ("iff", r"\b(if and only if|iff)\b|当且仅当|當且僅當"),
    ("otherwise", r"^(otherwise|else|elsewhere|o\.?w|其他|其它|否则)\b"),
    ("exists", r"\b(for some|there (is|are|exists?))\b"),
    ("if", r"\b(if|when|whenever|provided|assuming|unless|s\.\s?t|subject to|such that)\b|若|如果|当|當"),
    ("for", r"^for\b"),
    ("where", r"^(where|with|given|let)\b|其中"),
    ("since", r"^(since|because|by|as|using|from)\b|因为"),
    ("implies", r"^implies\b"),
    ("so", r"^(so|thus|hence|therefore|then|i\.e)\b|所以"),
    ("and", r"^(and|but)\b|且"),
    ("or", r"^or\b|或"),
)
SIGNS = _table(
    {
        "+": "+",
        "-": "- − – —",
        r"\cdot": r"\cdot \cdotp \centerdot \bullet · ⋅ ∙ •",
        r"\times": r"\times × * \ast \star ∗",
        "/": r"/ \div \slash ÷ ∕",
        r"\otimes": r"\otimes ⊗",
        r"\oplus": r"\oplus ⊕",
        r"\cap": r"\cap ∩",
        r"\cup": r"\cup \sqcup ∪",
        r"\setminus": r"\setminus \backslash \smallsetminus ∖",
        r"\circ": r"\circ ∘",
        r"\odot": r"\odot ⊙",
        r"\pm": r"\pm ±",
        r"\mp": r"\mp ∓",
        r"\mod": r"\mod \bmod \pmod",
        r"\emptyset": r"\emptyset \varnothing \empty ∅",
        r"\ldots": r"... \ldots \cdots \dots \dotsc \dotsb \dotsm \vdots \ddots … ⋯",
        r"\sum": r"\sum ∑",
        r"\prod": r"\prod ∏",
        r"\int": r"\int \intop ∫",
        r"\iint": r"\iint ∬",
        r"\iiint": r"\iiint",
        r"\partial": r"\partial ∂",
        r"\nabla": r"\nabla \triangledown \bigtriangledown ∇",
        r"\infty": r"\infty \infin ∞",
        r"\top": r"\top \intercal ⊤",
        r"\%": r"\%",
        r"\ell": r"\ell ℓ",
        r"\imath": r"\imath",
        r"\jmath": r"\jmath",
        r"\Delta": r"\bigtriangleup \vartriangle \varDelta △ ∆",
    }
)
OPENERS = _table(
    {
        "(": r"( \lparen",
        "[": r"[ \lbrack 【",
        r"\{": r"\{ \lbrace",
        r"\langle": r"\langle \lang ⟨ 〈",
        r"\lfloor": r"\lfloor ⌊",
        r"\lceil": r"\lceil ⌈",
    }
)
CLOSERS = _table(
    {
        "(": r") \rparen",
        "[": r"] \rbrack 】",
        r"\{": r"\} \rbrace",
        r"\langle": r"\rangle \rang ⟩ 〉",
        r"\lfloor": r"\rfloor ⌋",
        r"\lceil": r"\rceil ⌉",
    }
)
SEPARATORS = _table(
    {
        ",": ", 、",
        ";": ";",
        ":": r": \colon",
        ".": ". 。",
        "|": r"| \vert \mid \lvert \rvert ∣",
        "||": r"\| \Vert \parallel \lVert \rVert ‖ ∥",
    }
)
GREEK = _set(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho "
    "sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
# Words that are operators, with or without a backslash.
OPERATOR_WORDS = _table(
    {
        r"\log": "log Log",
        r"\ln": "ln",
        r"\lg": "lg",
        r"\lb": "lb",
        r"\exp": "exp",
        r"\lim": "lim",
        r"\min": "min inf",
        r"\max": "max sup",
        r"\arg": "arg",
        r"\argmin": "argmin",
        r"\argmax": "argmax",
        r"\Pr": "Pr Prob",
        r"\tanh": "tanh",
        r"\sinh": "sinh",
        r"\cosh": "cosh",
        r"\sin": "sin",
        r"\cos": "cos",
        r"\tan": "tan",
        r"\mod": "mod",
        r"\det": "det",
        r"\tr": "tr Tr trace Trace",
        r"\diag": "diag Diag",
        r"\rank": "rank",
        r"\artanh": "artanh arctanh atanh",
        **{"\\" + word: word for word in ("cot", "sec", "csc", "coth", "arcsin", "arccos", "arctan")},
    }
)
UNITS = _table({r"\bits": "bit bits Bit Bits shannons 比特 位元", r"\nats": "nat nats 奈特"})
PREFIXES = {"k": "1000", "K": "1000", "M": "1000000", "G": "1000000000", "byte": "8"}
# Plain text's functions, which are one word before a bracket.
APPLIED_WORDS = _set("sqrt abs floor ceil vec sgn erf")
# Names that are one word even in italics.
WORDS = _set(
    "KL CE MI JS IG TC TV JSD KLD BCE NLL MSE PMI pmi Var var Cov cov Bin Exp Cat Gam Geo Poi Ber Lap Bern "
    "new old opt best cost loss emp est first"
)
# Macros that mean the same in every preamble, for a chapter that is checked without its own.
USUAL_MACROS = _table(
    {
        r"\mathrm{KL}": r"\KL \kl",
        r"\mathbb{E}": r"\EE \bbE",
        r"\mathrm{Var}": r"\Var \var",
        r"\mathrm{Cov}": r"\Cov \cov",
    }
)
# LaTeX's own commands that have no meaning here. No macro is missing when one of them is met.
UNMODELLED = _set(
    r"\bigcup \bigcap \bigsqcup \# \gcd \dim \limsup \liminf \bigvee \bigwedge \bigoplus \bigotimes \neg \lnot "
    r"\dagger \triangle \oint \Re \Im \deg \ker \hbar \aleph \complement"
)
FONTS = _table(
    {
        r"\mathbf": r"\mathbf \boldsymbol \bm \pmb \bold \mathbfit \symbf",
        r"\mathcal": r"\mathcal \mathscr \mathfrak",
        r"\mathbb": r"\mathbb \mathbbm \mathds \Bbb",
        r"\hat": r"\hat \widehat",
        r"\tilde": r"\tilde \widetilde",
        r"\bar": r"\bar \overline",
        r"\vec": r"\vec \overrightarrow",
        r"\check": r"\check",
        r"\dot": r"\dot",
        r"\ddot": r"\ddot",
        r"\breve": r"\breve",
    }
)
FONT_SWITCHES = {r"\rm": None, r"\sf": None, r"\it": None, r"\tt": None, r"\bf": r"\mathbf", r"\cal": r"\mathcal"}
UPRIGHT = _set(r"\mathrm \operatorname \operatorname* \mathsf \mathit \mathtt \mathup \operatornamewithlimits")
TEXT = _set(r"\text \textrm \textit \textbf \textsf \texttt \textsc \textnormal \textup \mbox \hbox \emph")
FRACTIONS = _table({r"\frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac", r"\binom": r"\binom \dbinom \tbinom"})
SIZES = _set(
    r"\left \right \middle \big \Big \bigg \Bigg \bigl \Bigl \biggl \Biggl \bigr \Bigr \biggr \Biggr \bigm \Bigm "
    r"\biggm \Biggm \mleft \mright"
)
SILENT = _set(
    r"\, \; \: \! \> \/ ~ \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \thinspace \enspace "
    r"\space \hfill \hline \small \large \Large \footnotesize \scriptsize \normalsize \tiny \pause \allowbreak \strut "
    r"\mathstrut \qed \qedhere \blacksquare \square \Box \checkmark \boldmath \negthinspace \medspace \thickspace $"
)
# The number of arguments to drop. What follows them, if it is in braces, stands as if the command were not there.
DECORATIONS = {
    **dict.fromkeys(_set(r"\color \textcolor \colorbox \cancelto \class \href \style"), 1),
    **dict.fromkeys(
        _set(
            r"\boxed \underline \mathop \mathrel \mathbin \mathord \smash \cancel \bcancel \alert \ensuremath \lefteqn "
            r"\mathclap \mathrlap \mathllap \bbox \substack \eqalign "
            r"\displaylines \shoveleft \shoveright \Aboxed \mathnormal"
        ),
        0,
    ),
}
INVISIBLE = _set(
    r"\label \tag \tag* \hspace \hspace* \vspace \phantom \vphantom \hphantom \mspace \eqref \ref \require"
)
ROW_ENVIRONMENTS = _set(
    "align aligned alignat alignedat split gather gathered multline multlined eqnarray equation flalign array subarray"
)
MATRIX_ALGEBRA = "matrix algebra is not checked"

SET_SIGNS = _set(r"\cap \cup \setminus")
UNMODELLED_SIGNS = SET_SIGNS | _set(r"\otimes \oplus \circ \odot \pm \mp")
PRODUCT_SIGNS = UNMODELLED_SIGNS | _set(r"\cdot \times / \mod")
INFIX = PRODUCT_SIGNS | {"+", "-"}
LOGS = _set(r"\log \ln \lg \lb")
ELEMENTARY = _set(r"\exp \tanh \sinh \cosh \artanh \coth \sin \cos \tan \cot \sec \csc \arcsin \arccos \arctan")
MATRIX_OPERATORS = _set(r"\det \tr \diag \rank")
INTEGRALS = {r"\int": 1, r"\iint": 2, r"\iiint": 3}
EXTREMA = _set(r"\min \max \argmin \argmax")
BIG_OPERATORS = EXTREMA | _set(r"\sum \prod \lim") | frozenset(INTEGRALS)
PREFIX = LOGS | ELEMENTARY | MATRIX_OPERATORS | BIG_OPERATORS | _set(r"\nabla \partial \arg")
NOT_LETTERS = INFIX | PREFIX | _set(r"\ldots \infty \top \% \bits \nats \emptyset \joined")
# Heads whose meaning depends on the laws and the variables in scope.
PROBABILISTIC = _set(r"p q P Q \Pr H h I D E \mathrm{KL} \mathrm{CE} \mathrm{Var} \mathrm{Cov}")
_MEASURE_LETTERS = _table(
    {
        "H": r"\mathbb{H} \mathcal{H} \mathbf{H} \mathrm{Entropy} \mathrm{entropy} \mathrm{Ent}",
        "I": r"\mathbb{I} \mathcal{I} \mathbf{I} \mathrm{MI}",
        "D": r"\mathbb{D} \mathcal{D} \mathbf{D}",
        "KL": r"\mathrm{KL} \mathrm{KLD} \mathrm{kl} \mathrm{DKL} \mathcal{KL} \mathbb{KL} \mathbf{KL}",
        "JS": r"\mathrm{JS} \mathrm{JSD}",
        "CE": r"\mathrm{CE} \mathrm{CrossEntropy}",
        "E": r"\mathbb{E} \mathbf{E}",
        "P": r"\mathbb{P} \mathbf{P}",
        "Q": r"\mathbb{Q}",
        "Var": r"\mathrm{Var} \mathrm{var} \mathbb{V} \mathrm{VAR}",
        "Cov": r"\mathrm{Cov} \mathrm{cov}",
    }
)
FAMILY_WORDS = _table(
    {
        "bernoulli": "bern bernoulli ber",
        "categorical": "cat categorical",
        "binomial": "bin binom binomial",
        "geometric": "geom geo geometric",
        "poisson": "poisson poiss pois poi po",
        "discrete uniform": "discreteuniform",
        "uniform": "uniform unif",
        "exponential": "exp expo exponential",
        "laplace": "laplace lap",
        "gamma": "gamma gam ga",
        "beta": "beta",
        "normal": "normal gaussian norm",
    }
)


def measure_letter(name: str) -> str:
    """The plain spelling of a measure's or a probability's head; any other name as it is."""
    return _MEASURE_LETTERS.get(name, name)
