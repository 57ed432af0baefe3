"""Turns a model's names, which may be any text, into C++ identifiers."""

import re

_LONGEST = 60
_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t
    char16_t char32_t class co_await co_return co_yield compl concept const const_cast
    consteval constexpr constinit continue decltype default delete do double
    dynamic_cast else enum explicit export extern false float for friend goto if import
    inline int long module mutable namespace new noexcept not not_eq nullptr operator or
    or_eq private protected public register reinterpret_cast requires return short
    signed sizeof static static_assert static_cast struct switch template this
    thread_local throw true try typedef typeid typename typeof union unsigned using
    virtual void volatile wchar_t while xor xor_eq
"""
# Identifiers are in lower case, which leaves few macros to avoid.
_MACROS = re.compile(
    r"alloca|assert.*|errno|i386|linux|unix|offsetof|math_errhandling|std(in|out|err)"
    r"|(hto[bl]e|[bl]e\d+to|pthread_|va_|sa_|si_|sigev_|sched_|strn?dupa|timer).*"
    r"|(is|to)[a-z]+_l|(is|to)ascii|issubnormal|st_.time|d_fileno"
)
_OWN = "g sx std aten sdfgxx main"
_RESERVED = frozenset(_KEYWORDS.split() + _OWN.split())


def identifier(text: str) -> str:
    name = "_".join(re.findall("[a-z0-9]+", text.lower()))[-_LONGEST:].lstrip("_")
    if not name or name[0].isdigit() or _MACROS.fullmatch(name):
        return f"the_{name or 'tensor'}"
    return f"{name}_" if name in _RESERVED else name


class Names:
    """Gives out each identifier once."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._counts: dict[str, int] = {}

    def fresh(self, wish: str) -> str:
        name = stem = identifier(wish)
        while name in self._taken:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem.rstrip('_')}_{self._counts[stem]}"
        self._taken.add(name)
        return name


class Numbers(Names):
    """With these, two layers that differ only in their names have the same source."""

    def fresh(self, wish: str) -> str:
        return super().fresh("v")
