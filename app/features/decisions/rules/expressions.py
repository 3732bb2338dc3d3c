"""The arithmetic of a formula model, read into a tree. No text is ever executed."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from app.analysis.supplied_inputs import InputCall, Names
from app.domain.errors import Refused
from app.domain.limits import MAX_FORMULA_DEPTH, MAX_FORMULA_PARTS, MAX_MAGNITUDE
from app.domain.numbers import exact, parse_amount
from app.domain.suggestion import suggestion

FUNCTIONS = {
    **dict.fromkeys(("exp", "ln", "log10", "sqrt", "abs", "logit", "expit"), ("x",)),
    "min": ("a", "b"),
    "max": ("a", "b"),
}
DISTRIBUTIONS = {
    "normal": ("mean", "sd"),
    "lognormal": ("mean of ln", "sd of ln"),
    "beta": ("alpha", "beta"),
    "gamma": ("shape", "scale"),
    "uniform": ("lowest", "highest"),
    "pert": ("lowest", "likeliest", "highest"),
}
NAME = re.compile(r"[^\W\d]\w*")

_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# 1.960 is likely to be copied from a paper, and 20.000 to be a cost.
_GROUPED = re.compile(r"[0-9]{1,3}\.[0-9]00")
# As in a spreadsheet, a quotation mark inside a quotation is written twice.
_QUOTED = re.compile(r"""(?:"[^"]*")+|(?:'[^']*')+""")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{NAME.pattern}|{_QUOTED.pattern}|#.*|\*\*|\S")
# What word processors and phones put in place of the plain signs.
_SIGNS = str.maketrans("−–×÷“”‘’", "--*/\"\"''")
_COMMAS = "Write numbers with a decimal point and no separators, as in 1250.5."


@dataclass(frozen=True)
class Elicited:
    """Further keys are the same quantity asked by other methods."""

    keys: tuple[str, ...]


@dataclass(frozen=True)
class Call:
    """An operator, a function or a distribution."""

    name: str
    arguments: tuple["Expression", ...]


@dataclass(frozen=True)
class Supplied:
    """A call of another feature's function. Each of its `arguments` comes after a keyword."""

    function: str
    names: Names
    keywords: tuple[str, ...]
    arguments: tuple["Expression", ...]


# A string is the name of another line.
Expression = float | str | Elicited | Call | Supplied


def parts_of(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Call | Supplied):
        for argument in expression.arguments:
            yield from parts_of(argument)


def is_drawn(expression: Expression) -> bool:
    if isinstance(expression, Call):
        return expression.name in DISTRIBUTIONS
    return isinstance(expression, Supplied)


def quoted_key(key: str) -> str:
    """A question's key as a formula holds it."""
    return '"' + re.sub('["“”]', r"\g<0>\g<0>", key) + '"'


def written(call: InputCall) -> str:
    numbers = (f"{keyword} = {exact(number)}" for keyword, number in call.numbers)
    return f"{call.function}({', '.join([*map(quoted_key, call.names), *numbers])})"


def _unquoted(quotation: str) -> str:
    marks = '"“”' if quotation[0] in '"“”' else "'‘’"
    return re.sub(f"([{marks}])[{marks}]", r"\1", quotation[1:-1])


def _key_in(key: str, keys: Collection[str]) -> str:
    """As it is written if that is a key, and otherwise with plain signs."""
    return key if key in keys else key.translate(_SIGNS)


def _tokens(line: str) -> Iterator[re.Match[str]]:
    """Plain signs are as long as those they replace, so the spans are also those in `line`."""
    return (token for token in _TOKEN.finditer(line.translate(_SIGNS)) if token[0][0] != "#")


def _quoting(line: str) -> Iterator[tuple[InputCall, list[slice]]]:
    """Each call that quotes names, `elicited` among them, with where they stand in the line."""
    tokens = [*_tokens(line)]
    for at, function in enumerate(tokens):
        places: list[slice] = []
        while (at := at + 2) < len(tokens) and tokens[at - 1][0] == ("," if places else "("):
            if not _QUOTED.fullmatch(tokens[at][0]):
                break
            places.append(slice(*tokens[at].span()))
        if places:
            yield InputCall(function[0].lower(), tuple(_unquoted(line[p]) for p in places)), places


def quoting_calls(line: str) -> list[InputCall]:
    """Without their numbers. The line need not be sound."""
    return [call for call, _ in _quoting(line)]


def names_replaced(line: str, renamed: Callable[[InputCall], Names]) -> str:
    """The line with the names that each of its calls is to have. All else stays as it was typed."""
    for call, places in reversed([*_quoting(line)]):
        for place, old, new in reversed([*zip(places, call.names, renamed(call), strict=True)]):
            if new != old:
                line = line[: place.start] + quoted_key(new) + line[place.stop :]
    return line


def key_replaced(line: str, old: str, new: str, keys: Collection[str]) -> str:
    """The line with `new` wherever it takes the question `old`, which is one of `keys`."""

    def renamed(call: InputCall) -> Names:
        asked = call.function == "elicited"
        return tuple(new if asked and _key_in(n, keys) == old else n for n in call.names)

    return names_replaced(line, renamed)


def parse(
    text: str, keys: Collection[str] = (), usages: Mapping[str, str] | None = None
) -> Expression:
    """`keys` are those of the study's questions. `usages` say how each function that another
    feature supplies is written."""
    tokens = [
        f'"{_unquoted(text[slice(*t.span())])}"' if _QUOTED.fullmatch(t[0]) else t[0]
        for t in _tokens(text)
    ]
    if len(tokens) > MAX_FORMULA_PARTS:
        raise Refused(f"A formula has at most {MAX_FORMULA_PARTS} parts. Split it into lines.")
    tokens = ["^" if token == "**" else token for token in reversed(tokens)]
    reader = _Reader(tokens, keys, usages or {})
    expression = reader.sum(0)
    reader.expect("")
    for part in (p for p in parts_of(expression) if is_drawn(p) and p is not expression):
        if isinstance(part, Supplied):
            call = f"{part.function}(…)"
            raise Refused(f"Give each {call} a line of its own, as in x = {call}, and use x here.")
        raise Refused("Give each distribution a line of its own, as in x = normal(10, 2).")
    return expression


@dataclass(frozen=True)
class _Reader:
    """Recursive descent. The next token is the last of `tokens`."""

    tokens: list[str]
    keys: Collection[str]
    usages: Mapping[str, str]

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self) -> str:
        return self.tokens.pop() if self.tokens else ""

    def expect(self, wanted: str) -> None:
        if (found := self.take()) != wanted:
            raise _unexpected(found)

    def sum(self, depth: int) -> Expression:
        if depth > MAX_FORMULA_DEPTH:
            raise Refused(f"Brackets go at most {MAX_FORMULA_DEPTH} deep. Split it into lines.")
        left = self.product(depth)
        while self.peek() in ("+", "-"):
            left = Call(self.take(), (left, self.product(depth)))
        return left

    def product(self, depth: int) -> Expression:
        left = self.power(depth)
        while self.peek() in ("*", "/"):
            left = Call(self.take(), (left, self.power(depth)))
        return left

    def power(self, depth: int) -> Expression:
        """Excel and R disagree on -a^b and on a^b^c, so neither is guessed."""
        negated = self.peek() == "-"
        base = self.signed(depth)
        if self.peek() != "^":
            return base
        if negated:
            raise Refused("-a^b can be read in two ways. Write -(a^b) or (-a)^b.")
        raised = Call(self.take(), (base, self.signed(depth)))
        if self.peek() == "^":
            raise Refused("a^b^c can be read in two ways. Write (a^b)^c or a^(b^c).")
        return raised

    def signed(self, depth: int) -> Expression:
        sign = self.take() if self.peek() in ("+", "-") else ""
        value = self.atom(depth)
        if self.peek() == "%":
            self.take()
            value = Call("/", (value, 100.0))
        return Call("-", (0.0, value)) if sign == "-" else value

    def atom(self, depth: int) -> Expression:
        token = self.take()
        if token == "(":
            inner = self.sum(depth + 1)
            self.expect(")")
            return inner
        if _NUMBER.fullmatch(token):
            if re.match("0[0-9]", token):
                raise Refused(f"“{token}” looks like part of a number. {_COMMAS}")
            if float(token) > MAX_MAGNITUDE:
                raise Refused(f"“{token[:40]}” is too large.")
            grouped = _GROUPED.fullmatch(token) and self.peek() != "%"
            return parse_amount(token) if grouped else float(token)
        if not NAME.fullmatch(token):
            raise _unexpected(token)
        if self.peek() != "(":
            return token.lower()
        if token.lower() in self.usages:
            return self.supplied(token.lower(), depth)
        return self.elicited() if token.lower() == "elicited" else self.call(token.lower(), depth)

    def elicited(self) -> Elicited:
        keys: list[str] = []
        while self.peek() == ("," if keys else "("):
            self.take()
            key = self.take()
            if len(key) < 3 or key[0] not in "\"'":
                raise Refused('Put the question\'s short name in quotes: elicited("name").')
            keys.append(_key_in(key[1:-1], self.keys))
        self.expect(")")
        return Elicited(tuple(keys))

    def supplied(self, function: str, depth: int) -> Supplied:
        """Names in quotes come first. Numbers have keywords, so that none is taken for another."""
        names: list[str] = []
        numbers: dict[str, Expression] = {}
        while self.peek() == ("," if names or numbers else "("):
            self.take()
            token = self.take()
            if len(token) > 1 and token[0] == '"' and not numbers:
                names.append(token[1:-1])
            elif NAME.fullmatch(token) and self.take() == "=":
                if token.lower() in numbers:
                    raise Refused(f"“{token[:40]}” is given twice.")
                numbers[token.lower()] = self.sum(depth + 1)
            else:
                commas = f" {_COMMAS}" if numbers and token[:1].isdigit() else ""
                raise Refused(
                    f"Write {self.usages[function]}, with the names in quotes and a word before "
                    f"each number.{commas}"
                )
        self.expect(")")
        return Supplied(function, tuple(names), tuple(numbers), tuple(numbers.values()))

    def call(self, name: str, depth: int) -> Call:
        known = FUNCTIONS | DISTRIBUTIONS
        if name not in known:
            advice = suggestion(name, [*known, "elicited", *self.usages])
            advice = " Write ln or log10." if name == "log" else advice
            raise Refused(f"There is no function “{name[:40]}”.{advice}")
        arguments: list[Expression] = []
        while self.peek() == ("," if arguments else "("):
            self.take()
            arguments.append(self.sum(depth + 1))
        self.expect(")")
        if len(arguments) != len(known[name]):
            raise Refused(f"Write {name}({', '.join(known[name])}). {_COMMAS}")
        return Call(name, tuple(arguments))


def _unexpected(token: str) -> Refused:
    if not token:
        return Refused("The formula stops short: a value or a closing bracket is missing.")
    advice = f" {_COMMAS}" if token == "," or token[0].isdigit() else ""
    return Refused(f"“{token[:40]}” is not expected here.{advice}")
