"""Today's CSS, as the plain attributes and sRGB colours of SVG 1.1. What resvg cannot read is black."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from formats.errors import GazeError
from formats.phrase import phrase
from studio.intake.svg.tree import Drawing, named

Declaration = tuple[str, str, bool]  # A property, its value, and whether it is !important.

_COLOURED = ("fill", "stroke", "color", "stop-color", "flood-color", "lighting-color")
# resvg reads these from a style alone. `font` is a shorthand, which it takes apart there.
_STYLE_ONLY = ("font", "marker", "mix-blend-mode", "isolation", "font-kerning", "image-rendering")
_PROPERTY = re.compile(r"[a-z][a-z-]*")
_NOT_PROPERTIES = ("id", "class", "style", "href", "xmlns", "width", "height")
_LIGHT_PAGE = re.compile(r"(only )?(all|screen|print)|.*prefers-color-scheme: ?light.*")
_MAX_VALUE = 10_000  # Variables that name each other twice over grow without end.
_MAX_NESTING = 20


def apply(drawing: Drawing, root: Element) -> None:
    """Run the cascade, and leave each element's outcome on the element."""
    matcher = cssselect2.Matcher()
    for sheet in named(root, "style"):
        rules = tinycss2.parse_stylesheet(sheet.text or "", skip_comments=True, skip_whitespace=True)
        for selector, declarations in _rules(drawing, rules):
            matcher.add_selector(selector, declarations)
        sheet.clear()
    ids = {element.get("id") for element in root.iter()}
    inherited: dict[Element | None, Mapping[str, str]] = {None: {}}
    for wrapper in _wrappers(drawing, root):
        drawing.check_time()
        element = wrapper.etree_element
        found = [each for *_, pseudo, matched in matcher.match(wrapper) if not pseudo for each in matched]
        found += _declarations(element.attrib.pop("style", ""))
        style = {name: value for name, value, _ in sorted(found, key=lambda each: each[2])}
        variables = inherited[wrapper.parent and wrapper.parent.etree_element]
        if own := {name: value for name, value in style.items() if name.startswith("--")}:
            variables = {**variables, **own}
        inherited[element] = variables
        if element.tag.endswith(("}rect", "}image")):
            element.attrib |= {name: style[name] for name in ("width", "height") if name in style}
        element.attrib |= {
            n: v for n, v in style.items() if _PROPERTY.fullmatch(n) and n not in _NOT_PROPERTIES
        }
        for name, value in element.items():
            if name in _COLOURED or (_PROPERTY.fullmatch(name) and "var(--" in value):
                element.set(name, _plain(drawing, name, value, variables, ids))
        if kept := [f"{name}:{element.get(name)}" for name in _STYLE_ONLY if name in style]:
            element.set("style", ";".join(kept))


def _wrappers(drawing: Drawing, root: Element) -> Iterable[Any]:
    """A long selector tries every way through an element's ancestors or siblings, so those mind the time."""

    class Timed(cssselect2.ElementWrapper):  # type: ignore[misc]
        @property
        def ancestors(self) -> Any:
            drawing.check_time()
            return super().ancestors

        @property
        def previous_siblings(self) -> Any:
            drawing.check_time()
            return super().previous_siblings

    wrappers: Iterable[Any] = Timed.from_xml_root(root).iter_subtree()
    return wrappers


def _rules(drawing: Drawing, rules: Iterable[Any]) -> Iterator[tuple[Any, tuple[Declaration, ...]]]:
    for rule in rules:
        if rule.type == "qualified-rule":
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                continue  # As a browser does.
            yield from ((each, _declarations(tinycss2.serialize(rule.content))) for each in selectors)
        elif rule.type == "at-rule":
            condition = tinycss2.serialize(rule.prelude).strip().lower()
            always = rule.lower_at_keyword in ("layer", "supports") and not condition.startswith("not")
            if rule.content and (
                always or (rule.lower_at_keyword == "media" and _LIGHT_PAGE.fullmatch(condition))
            ):
                yield from _rules(drawing, tinycss2.parse_rule_list(rule.content, True, True))
            elif rule.lower_at_keyword in ("import", "font-face"):
                drawing.faults.append(phrase("its @{rule} is not followed", rule=rule.lower_at_keyword))


@functools.lru_cache(maxsize=1000)
def _declarations(css: str) -> tuple[Declaration, ...]:
    return tuple(
        (
            each.name if each.name.startswith("--") else each.lower_name,
            tinycss2.serialize(each.value).strip(),
            each.important,
        )
        for each in tinycss2.parse_blocks_contents(css, skip_comments=True)
        if each.type == "declaration"
    )


def _plain(
    drawing: Drawing, name: str, value: str, variables: Mapping[str, str], ids: set[str | None]
) -> str:
    if "(" not in value:
        return value
    if (link := re.fullmatch(r"""url\(["']?#(.*?)["']?\)""", value)) and link[1] not in ids:
        drawing.faults.append(phrase("the {style} {value} is not in the file", style=name, value=value[:60]))
    try:
        return _resolved(tinycss2.parse_component_value_list(value), variables, 0).strip()
    except (GazeError, ValueError) as error:
        drawing.faults.append(
            phrase("the {style} {value} {fault}", style=name, value=value[:60], fault=error)
        )
        return "inherit"


def _resolved(tokens: Iterable[Any], variables: Mapping[str, str], depth: int) -> str:
    text = ""
    for token in tokens:
        if len(text) > _MAX_VALUE or depth > _MAX_NESTING:
            raise GazeError(phrase("never ends"))
        text += _function(token, variables, depth + 1) if token.type == "function" else token.serialize()
    return text or " "  # Never empty, so that the limit on length also limits the work.


def _function(token: Any, variables: Mapping[str, str], depth: int) -> str:
    comma = next((n for n, each in enumerate(token.arguments) if each == ","), len(token.arguments))
    first, rest = token.arguments[:comma], token.arguments[comma + 1 :]
    match token.lower_name:
        case "var":
            if (name := tinycss2.serialize(first).strip()) in variables:
                return _resolved(tinycss2.parse_component_value_list(variables[name]), variables, depth)
            if not rest:
                raise GazeError(phrase("names a variable that the file does not set"))
            return _resolved(rest, variables, depth)
        case "light-dark":
            return _resolved(first, variables, depth)  # Card is a light page.
        case "icc-color" | "device-cmyk" if depth == 1 and token.source_column > 1:
            return ""  # It follows the same colour in sRGB.
        case name:
            text = f"{name}({_resolved(token.arguments, variables, depth)})"
            return _srgb(text) or text  # resvg names whatever it cannot read.


@functools.lru_cache(maxsize=1000)
def _srgb(text: str) -> str | None:
    from coloraide import Color  # It takes a fifth of a second to import, and few drawings need it.

    found = Color.match(text, fullmatch=True)
    return found.color.convert("srgb").to_string(hex=True, fit="clip") if found else None
