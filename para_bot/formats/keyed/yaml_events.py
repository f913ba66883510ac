"""Reads YAML with libyaml, which is ten times as fast as PyYAML's own parser."""

from collections.abc import Callable
from typing import TypeVar

import yaml

FAST_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # a build from source may lack libyaml
_Result = TypeVar("_Result")


class Events(yaml.composer.Composer, yaml.resolver.Resolver):
    """A text's events, which `get_single_node` makes a tree of.

    That is done in Python, since libyaml would crash the process on keys that are nested too deeply.
    """

    def __init__(self, parser: yaml.SafeLoader) -> None:
        yaml.composer.Composer.__init__(self)
        yaml.resolver.Resolver.__init__(self)
        self.get_event: Callable[[], yaml.Event] = parser.get_event
        self.check_event, self.peek_event = parser.check_event, parser.peek_event


def read_yaml(text: str, read: Callable[[Events], _Result]) -> _Result:
    """Return what `read` makes of the text's events.

    PyYAML has the last word on a text that libyaml refuses. It takes an emoji that JSON spells as two
    escapes, and its errors name the character at fault.
    """
    try:
        return read(Events(FAST_LOADER(text)))
    except (yaml.YAMLError, UnicodeError):
        return read(Events(yaml.SafeLoader(text)))
