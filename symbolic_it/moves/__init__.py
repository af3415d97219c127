"""Named moves on terms, and the search for the chain of them that a lecturer would write. None of it is trusted."""

from symbolic_it.moves.table import MOVE_NAMES, MoveError, apply_move

__all__ = ["MOVE_NAMES", "MoveError", "apply_move"]
