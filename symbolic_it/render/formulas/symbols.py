"""Every command that a formula may hold. All are in MathJax, and in LaTeX with amsmath, amssymb and cancel."""

from __future__ import annotations

import unicodedata
from contextlib import suppress
from functools import cache

from symbolic_it.render.formulas.tree import Atom, Kind

# Each word is a command's name, then the character that it prints.
_SYMBOLS: dict[Kind, str] = {
    "ord": """alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ lambdaλ muμ nuν
        xiξ piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω GammaΓ DeltaΔ ThetaΘ
        LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ infty∞ partial∂ nabla∇ ellℓ hbarℏ forall∀ exists∃ nexists∄
        neg¬ emptyset∅ varnothing∅ top⊤ bot⊥ prime′ ldots… cdots⋯ vdots⋮ ddots⋱ alephℵ Reℜ Imℑ angle∠ triangle△
        square□ Box□ blacksquare■ checkmark✓ backslash\\ Vert‖ vert| imathı jmathȷ
        sharp♯ flat♭ natural♮ wp℘ complement∁ diamondsuit♢ heartsuit♡ spadesuit♠ clubsuit♣ lozenge◊ bigstar★ S§""",
    "bin": """cdot⋅ times× div÷ pm± mp∓ ast∗ star⋆ circ∘ bullet∙ cap∩ cup∪ wedge∧ land∧ vee∨ lor∨ oplus⊕ ominus⊖
        otimes⊗ odot⊙ setminus∖ dagger† sqcup⊔ diamond⋄ intercal⊺
        ddagger‡ sqcap⊓ uplus⊎ oslash⊘ triangleleft◃ triangleright▹ bigtriangleup△ bigtriangledown▽ boxplus⊞
        boxtimes⊠""",
    "rel": """le≤ leq≤ ge≥ geq≥ ne≠ neq≠ leqslant⩽ geqslant⩾ leqq≦ geqq≧ ll≪ gg≫ approx≈ sim∼ simeq≃ cong≅ equiv≡
        propto∝ triangleq≜ doteq≐ asymp≍ lesssim≲ gtrsim≳ prec≺ succ≻ preceq⪯ succeq⪰ in∈ notin∉ ni∋ subset⊂ supset⊃
        subseteq⊆ supseteq⊇ subsetneq⊊ perp⟂ mid∣ nmid∤ parallel∥ to→ rightarrow→ leftarrow← gets← leftrightarrow↔
        Rightarrow⇒ Leftarrow⇐ Leftrightarrow⇔ longrightarrow⟶ longleftarrow⟵ longleftrightarrow⟷ implies⟹
        Longrightarrow⟹ impliedby⟸ Longleftarrow⟸ iff⟺ Longleftrightarrow⟺ mapsto↦ longmapsto⟼ uparrow↑ downarrow↓
        nearrow↗ searrow↘ rightsquigarrow⇝ nleq≰ ngeq≱ nRightarrow⇏ models⊨ vdash⊢ therefore∴ because∵
        approxeq≊ backsim∽ curvearrowright↷ hookrightarrow↪ twoheadrightarrow↠ rightleftharpoons⇌ leftrightarrows⇆
        Uparrow⇑ Downarrow⇓ updownarrow↕ nrightarrow↛ nsubseteq⊈ supsetneq⊋ sqsubseteq⊑ nless≮ ngtr≯ nsim≁ lessgtr≶
        gtrless≷ lessapprox⪅ gtrapprox⪆ fallingdotseq≒ dashv⊣ bowtie⋈ lneq⪇ gneq⪈ nparallel∦""",
    "open": "langle⟨ lfloor⌊ lceil⌈ lvert| lVert‖",
    "close": "rangle⟩ rfloor⌋ rceil⌉ rvert| rVert‖",
    "punct": "colon:",
    "large": """sum∑ prod∏ coprod∐ bigcup⋃ bigcap⋂ bigoplus⨁ bigotimes⨂ bigvee⋁ bigwedge⋀ bigsqcup⨆
        bigodot⨀ biguplus⨄ int∫ iint∬ iiint∭ oint∮""",
}
_CHARACTERS: dict[Kind, str] = {"ord": "/|.@", "bin": "+", "rel": "=<>:", "open": "([", "close": ")]!?", "punct": ",;"}
_NAMES = "log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan arg deg dim ker hom"
_NAMES_WITH_LIMITS = "lim liminf limsup max min sup inf det gcd Pr"

ATOMS: dict[str, Atom] = {
    atom.tex: atom
    for atom in (
        *(
            Atom("\\" + word[:-1], word[-1], kind, kind == "large" and "int" not in word)
            for kind, words in _SYMBOLS.items()
            for word in words.split()
        ),
        *(Atom(character, character, kind) for kind, characters in _CHARACTERS.items() for character in characters),
        *(Atom("\\" + character, character) for character in "%#&_$"),
        *(Atom("\\" + name, name, "name") for name in _NAMES.split()),
        *(Atom("\\" + name, name, "name", limits=True) for name in _NAMES_WITH_LIMITS.split()),
        Atom("-", "−", "bin"),
        Atom("*", "∗", "bin"),
        Atom(r"\|", "‖"),
        Atom(r"\{", "{", "open"),
        Atom(r"\}", "}", "close"),
        Atom(r"\bmod", "mod", "bin"),
        Atom(":=", "≔", "rel"),
        Atom("=:", "≕", "rel"),
    )
}
BY_CHARACTER: dict[str, Atom] = {atom.text: atom for atom in reversed(ATOMS.values()) if not atom.text.isascii()}
DELIMITERS = frozenset("()[]{}|‖⟨⟩⌊⌋⌈⌉/")
NO_DELIMITER = Atom(".", "")

SPACES = {r"\,": 3 / 18, r"\:": 4 / 18, r"\;": 5 / 18, r"\!": -3 / 18, "\\ ": 1 / 3, r"\quad": 1.0, r"\qquad": 2.0}
SIZES = {"big": 1.2, "Big": 1.8, "bigg": 2.4, "Bigg": 3.0}  # heights in em
ACCENTS = {
    **dict.fromkeys(("hat", "widehat"), "\u0302"),
    **dict.fromkeys(("tilde", "widetilde"), "\u0303"),
    **{"bar": "\u0304", "breve": "\u0306", "dot": "\u0307", "ddot": "\u0308", "check": "\u030c", "vec": "\u20d7"},
}
FONTS = ("mathrm", "mathbf", "mathit", "mathsf", "mathtt", "mathcal", "mathbb", "mathfrak", "boldsymbol")
ARITY = {
    **dict.fromkeys((*ACCENTS, *FONTS, "sqrt", "overline", "underline", "overbrace", "underbrace", "boxed"), 1),
    "cancel": 1,
    **dict.fromkeys(("mathrel", "mathbin", "mathop"), 1),
    **dict.fromkeys(("frac", "tfrac", "binom", "overset", "underset"), 2),
}

# Other spellings, from plain TeX, MathJax, KaTeX and common packages.
RESPELT = {
    "\\" + name: "\\" + usual
    for usual, names in {
        "frac": "dfrac cfrac",
        "tfrac": "nicefrac sfrac",
        "binom": "dbinom tbinom",
        "overset": "stackrel",
        "boldsymbol": "bm pmb",
        "mathbb": "mathds mathbbm Bbb",
        "mathcal": "mathscr",
        "mathbf": "bold",
        "vec": "overrightarrow",
        "cancel": "bcancel xcancel",
        "text": "mbox hbox textrm textnormal textup textsf textsc",
        "textit": "emph textsl",
        "ldots": "dots hdots dotsc dotso",
        "cdots": "dotsb dotsm",
        "cdot": "cdotp centerdot",
        "neg": "lnot",
        "infty": "infin",
        "exists": "exist",
        "dagger": "dag",
        "ddagger": "ddag",
        "rightsquigarrow": "leadsto",
        "sim": "thicksim",
        "propto": "varpropto",
        "operatorname": "operatornamewithlimits",
        "mathrm": "num si unit",
        "bmod": "mod",
        "{": "lbrace",
        "}": "rbrace",
        ",": "thinspace",
        ";": "enspace thickspace",
        ":": "> medspace",
        " ": "space",
        "\\": "cr newline",
    }.items()
    for name in names.split()
} | {r"\lt": "<", r"\gt": ">", r"\lbrack": "[", r"\rbrack": "]", "~": "\\ ", "·": r"\cdot"}
RESPELT |= {r"\coloneqq": ":=", r"\coloneq": ":=", r"\eqqcolon": "=:"}
ABBREVIATIONS = {
    **{"\\" + letter: rf"\mathbb{{{letter}}}" for letter in "RNZ"},
    **{"\\" + name: rf"\mathbb{{{name[0].upper()}}}" for name in ("reals", "Reals", "natnums", "Complex")},
    r"\argmax": r"\operatorname*{arg\,max}",
    r"\argmin": r"\operatorname*{arg\,min}",
}
FONT_SWITCHES = {r"\rm": "mathrm", r"\bf": "mathbf", r"\it": "mathit", r"\sf": "mathsf", r"\cal": "mathcal"}
# Commands for colour, size and placement, with the number of arguments that go with them.
DROPPED = {
    "\\" + name: count
    for count, names in enumerate(
        (
            """displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits middle allowbreak nobreak left
            right mathstrut strut tiny scriptsize footnotesize small normalsize large Large hfill displaybreak
            mathord mathopen mathclose mathclap mathllap mathrlap smash ensuremath lefteqn mathnormal pause relax
            nulldelimiterspace huge Huge LARGE boldmath unboldmath protect nolinebreak noindent centering""",
            "color textcolor colorbox phantom hphantom vphantom hspace vspace mspace",
        )
    )
    for name in names.split()
}
MATRICES = {"pmatrix": "()", "bmatrix": "[]", "Bmatrix": "{}", "vmatrix": "||", "Vmatrix": "‖‖"}

# Unicode has the letters of these fonts as characters of their own, whose names start so.
_ALPHABETS = {
    "mathbf": ("BOLD",),
    "boldsymbol": ("BOLD ITALIC", "BOLD"),
    "mathsf": ("SANS-SERIF",),
    "mathtt": ("MONOSPACE",),
    "mathcal": ("SCRIPT",),
    "boldcal": ("BOLD SCRIPT",),
    "mathbb": ("DOUBLE-STRUCK",),
    "mathfrak": ("FRAKTUR", "BLACK-LETTER"),
}


@cache
def in_font(character: str, font: str) -> str:
    """The character that prints `character` in one of `FONTS`, or itself if there is none."""
    letter = unicodedata.name(character, "")
    for word in ("LATIN ", "GREEK ", "LETTER ", "LUNATE "):
        letter = letter.replace(word, "")
    upright = letter.startswith("CAPITAL") and not character.isascii()
    for alphabet in _ALPHABETS.get("mathbf" if upright and font == "boldsymbol" else font, ()):
        for name in (f"MATHEMATICAL {alphabet} {letter}", f"{alphabet} {letter}"):
            with suppress(KeyError):
                return unicodedata.lookup(name)
    return character
