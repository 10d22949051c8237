"""The board as pages for a home printer. docs/printing.md describes them."""

from studio.printing.document import write_board_pdf
from studio.printing.paper import Paper
from studio.printing.plan import MAX_PAGES, page_count

__all__ = ["MAX_PAGES", "Paper", "page_count", "write_board_pdf"]
