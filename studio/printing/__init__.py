"""The board as pages for a home printer. docs/printing.md describes them."""

from studio.printing.document import write_board_pdf
from studio.printing.paper import Paper
from studio.printing.plan import Plan, plan_pages
from studio.printing.size import Size

__all__ = ["Paper", "Plan", "Size", "plan_pages", "write_board_pdf"]
