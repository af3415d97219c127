r"""What LaTeX's commands and environments mean for a handout, where pandoc does not know or gets it wrong.

A signature lists what to pass over: `*`, `<overlay>`, `[option]`, `(option)`, `{group}`, and `=` for a bare length.
"""

from __future__ import annotations


def _by_name(groups: dict[str, str], prefix: str = "\\") -> dict[str, str]:
    return {prefix + name: value for value, names in groups.items() for name in names.split()}


# Commands of layout. Each goes with the arguments of its signature, and any further argument stays as text.
LAYOUT = _by_name(
    {
        "": """noindent indent centering raggedright raggedleft hfill vfill hfil vfil hss null smallskip medskip bigskip
            newpage clearpage cleardoublepage nobreak allowbreak maketitle titlepage tiny scriptsize footnotesize small
            normalsize large Large LARGE huge Huge normalfont rmfamily sffamily mdseries upshape selectfont rm sf
            boldmath unboldmath qed qedhere sloppy fussy frontmatter mainmatter backmatter phantomsection leavevmode
            ignorespaces ignorespacesafterend unskip strut onecolumn singlespacing onehalfspacing doublespacing
            begingroup endgroup fbox mbox hbox vbox centerline rlap llap smash textnormal structure leanok notready
            mathlibok FloatBarrier hrulefill dotfill listoffigures listoftables printindex frenchspacing columnbreak
            frame framebreak displaystyle nonumber notag arraybackslash normalcolor endfirsthead
            endhead endfoot endlastfoot nolinenumbers / -""",
        "[": "pagebreak nopagebreak nolinebreak pause allowdisplaybreaks twocolumn addlinespace",
        "<": "only uncover visible invisible onslide action",
        "[[": "makebox framebox",
        "[[[{": "parbox",
        "*{": "vspace hspace enlargethispage",
        "{": """pagestyle thispagestyle pagenumbering index phantom hphantom vphantom bibliographystyle theoremstyle
            usetikzlibrary tikzset pgfplotsset lstset hypersetup geometry linespread setstretch markright lean uses
            proves selectlanguage foreignlanguage usebeamerfont nocite includeonly noalign fontfamily addvspace
            newlength newsavebox urlstyle tikzsetnextfilename""",
        "[{": """color colorbox textcolor rotatebox usepackage RequirePackage captionsetup setlist rowcolor cellcolor
            usebeamercolor column lhead chead rhead lfoot cfoot rfoot fancyhead fancyfoot newcounter""",
        "{[": "scalebox",
        "[({": "cline cmidrule",
        "{[[": "raisebox",
        "*{{": "resizebox fcolorbox setlength addtolength fontsize markboth setbeamercolor setbeamerfont settowidth",
        "[{{": "rule",
        "{{{": "definecolor addcontentsline",
        "=": "vskip hskip kern parindent parskip itemsep baselineskip tabcolsep arraycolsep leftskip "
        "abovedisplayskip belowdisplayskip abovedisplayshortskip belowdisplayshortskip",
    }
)
# The command that pandoc knows in place of one that it does not.
SYNONYMS = _by_name(
    {
        r"\textbf": "alert",
        r"\textbf{return} ": "Return RETURN",
        r"~~// \emph": "Comment COMMENT",
        r"\footnote": "marginpar marginnote sidenote footnotetext todo",
        r"\underline": "uline hl",
        r"\\": "newline linebreak",
        r"\hline": "toprule midrule bottomrule",
        " ": "quad qquad enspace space",
        r"\par": "and",
        "–": "textendash",
        "—": "textemdash",
    }
)
SYNONYMS[r"\it-caption"] = r"\caption"  # pandoc reads the caption of a `longtable` itself
IGNORED_OPTIONS = {
    "\\\\": "*[",
    **_by_name({"<": "alert textbf textit emph", "[": "linebreak toprule midrule bottomrule"}),
}
SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection")
# Environments that only arrange what is in them.
TRANSPARENT = _by_name(
    {
        "": "document flushleft flushright small footnotesize scriptsize large titlepage landscape sloppypar samepage",
        "[": "columns appendices adjustwidth* algorithmic overprint",
        "[[[{": "minipage column subfigure subtable",
        "{": "multicols multicols* spacing adjustbox otherlanguage",
        "[{": "beamercolorbox",
        "{{": "adjustwidth CJK CJK* overlayarea textblock",
        "<": "onlyenv uncoverenv visibleenv",
    },
    prefix="",
)
FLOATS = _by_name(
    {
        "Figure": "figure marginfigure wrapfigure sidewaysfigure",
        "Table": "table margintable wraptable sidewaystable longtable",
        "Algorithm": "algorithm algorithm2e",
    },
    prefix="",
)
CALLOUTS = ("block", "alertblock", "exampleblock", "tcolorbox", "mdframed", "framed", "shaded")
TABLES = ("tabular", "tabularx", "tabulary", "longtable")
LISTS = ("itemize", "enumerate", "description")
DRAWINGS = ("tikzpicture", "tikzcd", "pspicture", "picture", "circuitikz", "forest", "asy")
VERBATIM = _by_name({"": "verbatim alltt", "[": "Verbatim BVerbatim LVerbatim lstlisting", "[{": "minted"}, prefix="")
UNPRINTED = ("comment", "filecontents")
# The lines of `algorithmic`, by their command in lower case: the words before and after its argument, and how the
# indentation changes before and after the line.
PSEUDOCODE: dict[str, tuple[str, str | None, int, int]] = {
    **dict.fromkeys(("state", "statex"), ("", None, 0, 0)),
    **{name: (f"{name.capitalize()}:", None, 0, 0) for name in ("require", "ensure")},
    **{name: (name, "do", 0, 1) for name in ("for", "while")},
    **{name: (name, "", 0, 1) for name in ("procedure", "function")},
    **{name: (name, None, 0, 1) for name in ("repeat", "loop")},
    **{f"end{name}": (f"end {name}", None, -1, 0) for name in ("for", "while", "if", "loop", "procedure", "function")},
    **{"forall": ("for all", "do", 0, 1), "if": ("if", "then", 0, 1), "elsif": ("else if", "then", -1, 1)},
    **{"else": ("else", None, -1, 1), "until": ("until", "", -1, 0)},
}
# An author's new definitions of these change their look, which a handout has its own way.
STRUCTURE = frozenset(
    (
        *("\\" + name for name in SECTIONS),
        *[
            r"\paragraph",
            r"\title",
            r"\author",
            r"\date",
            r"\maketitle",
            r"\caption",
            r"\item",
            r"\emph",
            r"\footnote",
            r"\cite",
            r"\ref",
            r"\eqref",
            r"\url",
        ],
        *(rf"\{end}{{{name}}}" for end in ("begin", "end") for name in ("proof", "abstract", "frame", *LISTS)),
    )
)
