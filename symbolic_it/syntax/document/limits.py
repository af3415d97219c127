"""Bounds on a document, far above what people write. `docs/limits.md` lists them."""

FILE_BYTES = 5_000_000  # of a file together with all that it inputs
NOTEBOOK_BYTES = 100_000_000  # a notebook also holds its figures; its text is bound by FILE_BYTES
FORMULA_LENGTH = 100_000  # characters, after macros are expanded
NESTING = 100  # brackets within brackets
CALL_TOKENS = 100_000  # what one call of a macro may expand to
DOCUMENT_TOKENS = 2_000_000  # what all the calls in a document may expand to
INPUT_DEPTH = 20
INPUT_FILES = 1_000
BLOCK_DEPTH = 50  # blocks within blocks
FOLDERS_UP = 3  # where no `.git` or settings mark a project, how far up a main file or a site's macros are looked for
MAIN_FILES = 5  # that are tried for one chapter
UNCLOSED = 20  # groups and conditionals in one file after which reading goes back to their start
SITE_FILES = 200  # layouts and settings in one folder that are searched for macros
