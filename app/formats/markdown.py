"""Users' formatted text as HTML that can run nothing and fetch nothing."""

from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Pasted text keeps its line breaks, and an indented line is not taken for code.
    return MarkdownIt("js-default", {"html": False, "breaks": True}).disable(["image", "code"])


def formatted(text: str, top_heading: int = 2) -> Markup:
    """Headings start at level `top_heading`. Links open a new tab, so no typing is lost."""
    parser = _parser()
    tokens = parser.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + top_heading - 1, 6)}"
        elif token.type == "table_open":
            token.attrs["tabindex"] = "0"  # A wide table scrolls, also by keyboard.
        for child in token.children or ():
            if child.type == "link_open":
                child.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    return Markup(parser.renderer.render(tokens, parser.options, {}))
