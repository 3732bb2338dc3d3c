"""Users' formatted text as HTML that can run nothing and fetch nothing, or as plain words."""

from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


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


def plain_paragraphs(text: str) -> list[str]:
    """The words without their marks. Lists keep their bullets, and a table's row is a paragraph."""
    paragraphs: list[str] = []
    bullet, row = "", None
    for token in _parser().parse(text):
        if token.type == "list_item_open":
            bullet = f"{token.info}. " if token.info else "• "
        elif token.type in ("tr_open", "tr_close"):
            row = len(paragraphs) if token.type == "tr_open" else None
        elif token.type in ("inline", "fence"):
            words = bullet + (_words(token) if token.children else token.content)
            bullet = ""
            if row is not None and len(paragraphs) > row:
                paragraphs[row] += f" · {words}"
            else:
                paragraphs.append(words)
    return paragraphs


def _words(inline: "Token") -> str:
    words, address = "", ""
    for child in inline.children or ():
        if child.type == "link_open":
            address = str(child.attrs["href"])
        elif child.type == "link_close" and not words.endswith(address):
            words += f" ({address})"
        else:
            words += "\n" if child.type.endswith("break") else child.content
    return words
