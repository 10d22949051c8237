"""A page's language, and its words. The page names its language in every later request."""

import asyncio
from functools import cache

import msgspec
from aiohttp import web

from formats.languages import ENGLISH, Language, closest, load_language, offered, wishes_in
from formats.phrase import PICTURE

_COUNTS = range(200)  # By every language's rule for plurals, 234 goes as 134 does.


def language_of(request: web.Request) -> Language:
    """A stream cannot set a header, so it asks in its query."""
    wishes = request.query.get("language") or request.headers.get("Accept-Language", "")
    return load_language(closest(wishes_in(wishes)) or ENGLISH)


def words_route(default: str | None = None, *, for_guests: bool = False) -> web.RouteDef:
    """The language chosen on the page, else `default`, else the browser's. A guest's browser comes second."""

    async def words(request: web.Request) -> web.Response:
        chosen, browser = (wishes_in(request.query.get(name, "")) for name in ("chosen", "browser"))
        venue = [closest([default]) or ENGLISH] if default else []
        code = closest(chosen + (browser + venue if for_guests else venue + browser)) or ENGLISH
        return web.Response(body=await asyncio.to_thread(_words, code), content_type="application/json")

    return web.get("/words.json", words)


@cache
def _words(code: str) -> bytes:
    """`texts` has the plural forms of each translation, by its English. `forms` says which a number takes."""
    # Not at the top, where Babel would add to a hub's peak of memory, which comes as it derives its key.
    from formats.languages.catalogue import TEMPLATE, forms, own_name, read_catalogue

    language = load_language(code)
    form_of = [language.plural_form(count) for count in _COUNTS]
    counts = [form_of.index(form) if form in form_of else 0 for form in range(max(form_of) + 1)]
    texts, pictures = {}, {}
    for message in read_catalogue(TEMPLATE) if language.code != ENGLISH else ():
        one, *many = forms(message.id)
        if message.context == PICTURE:
            pictures[one] = language.text(one, context=PICTURE)
        elif any(file.endswith(".js") for file, _ in message.locations):
            texts[one] = [language.text(one, many[0], n) for n in counts] if many else [language.text(one)]
    names = {one: own_name(one) for one in offered()}
    return msgspec.json.encode(
        {"language": language.code, "offered": names, "texts": texts, "pictures": pictures, "forms": form_of}
    )
