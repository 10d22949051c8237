"""A mypy plugin. Types alone let any object into `str()` or an f-string, where a phrase turns to English."""

from collections.abc import Callable

from mypy.plugin import FunctionContext, MethodContext, Plugin
from mypy.types import Instance, Type, UnionType, get_proper_type


def _may_be_phrase(kind: Type) -> bool:
    kind = get_proper_type(kind)
    if isinstance(kind, UnionType):
        return any(map(_may_be_phrase, kind.items))
    return isinstance(kind, Instance) and kind.type.fullname == "formats.phrase.Phrase"


def _check(call: FunctionContext | MethodContext) -> Type:
    if any(_may_be_phrase(kind) for kinds in call.arg_types for kind in kinds):
        call.api.fail("This phrase would lose its translations: use a Language, or english()", call.context)
    return call.default_return_type


class PhraseGuard(Plugin):
    def get_function_hook(self, fullname: str) -> Callable[[FunctionContext], Type] | None:
        return _check if fullname in ("builtins.str", "builtins.format") else None

    def get_method_hook(self, fullname: str) -> Callable[[MethodContext], Type] | None:
        return _check if fullname == "builtins.str.format" else None  # mypy reads an f-string as this call.


def plugin(version: str) -> type[Plugin]:
    return PhraseGuard
