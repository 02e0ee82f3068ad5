"""Results that were saved from a browser."""

import re

from topper_plugins.adapters.source import Source

_PAGE = re.compile("<(?:pre|PRE|html|HTML)[ >]")
_TAG = re.compile("<[^<>]*>")


def page_text(source: Source) -> Source:
    """A web page's text without its tags, each line where it was. Any other text stays as it is.

    >>> from pathlib import Path
    >>> page_text(Source("<pre>a&amp;b len=9</pre>", Path("a.html"))).text
    ' a&b len=9 '
    """
    if not _PAGE.search(source.text):
        return source
    import html

    text = _TAG.sub(lambda tag: "\n" * tag[0].count("\n") or " ", source.text)
    return source.holding(html.unescape(text).replace("\xa0", " "))
