"""What a setting takes, in our own words, from its type."""

from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from ..messages.values import Listing, Message, listing, say

_PLAIN = {int: "whole_number", float: "number", bool: "true_or_false", str: "text", Path: "path", NoneType: "null"}
_LIMITS = ("ge", "gt", "le", "lt", "min_length", "max_length")  # the attributes of annotated_types' constraints


def expected(hint: Any) -> Message | Listing:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        limits = [
            say(f"config.{name}", limit=getattr(constraint, name))
            for constraint in arguments[1:]
            for name in _LIMITS
            if hasattr(constraint, name)
        ]
        return say("config.limited", what=expected(arguments[0]), limits=listing(limits))
    if origin in (Union, UnionType):
        return listing(map(expected, arguments), joint="or")
    if origin is Literal:
        return listing((repr(word) if len(word) == 1 else word for word in arguments), joint="or")
    if origin is tuple:
        return say("config.list", item=expected(arguments[0]))
    return say("config.mapping" if origin is dict else f"config.{_PLAIN[hint]}")
