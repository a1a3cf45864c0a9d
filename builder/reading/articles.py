"""A page's article: what trafilatura finds in the page as a browser shows it, and what it overlooks."""

import trafilatura
from lxml.html import HtmlElement

from .cut_short import to_last_sentence
from .lost_paragraphs import WORD, with_lost_paragraphs
from .page_view import as_shown


def article_of(tree: HtmlElement, is_cut: bool) -> str:
    lines = as_shown(tree)
    extracted = trafilatura.extract(tree, include_comments=False)
    if not extracted or not lines:
        return extracted or ""
    article = "\n".join(with_lost_paragraphs(extracted.split("\n"), lines))
    ending = WORD.findall(lines[-1].text)[-3:]
    is_cut_in_the_article = is_cut and WORD.findall(article.rpartition("\n")[2])[-3:] == ending
    return to_last_sentence(article) if is_cut_in_the_article else article
