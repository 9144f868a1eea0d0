"""Parse one formula, one condition, or one list of them."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

DEEPEST = 30  # brackets, powers and signs, one inside another
WORDS = {word: f"_{word.upper()}" for word in "and or not for in if else".split()}
GRAMMAR = r"""
formulas: either ("," either)*
chain: total? (RELATION total)*
?either: both (_OR both)*
?both: negation (_AND negation)*
?negation: comparison | _NOT negation -> negated
?comparison: total (RELATION total)*
?total: product (SIGN product)*
?product: signed (TIMES signed)*
?signed: adjacent | SIGN signed
?adjacent: power+
?power: atom | atom _CARET exponent
?exponent: power | SIGN exponent -> signed
?atom: NUMBER | NAME | call | bracket | _OPEN total _CLOSE -> absolute
bracket: "(" choice ")" | "[" choice "]" | "{" choice "}"
?choice: either | either _IF either _ELSE choice
call: FUNCTION _arguments
_arguments: "(" _inside ")" | "[" _inside "]" | "{" _inside "}"
_inside: argument ("," argument)* | ranging
?argument: choice | FUNCTION
ranging: either _ranges+ (_IF either)?
_ranges: _FOR range ("," range)* | usual
range: NAME _IN total _TO total
usual: _FOR NAME ("," NAME)*

RELATION: /<=|>=|!=|==|<|>|=/
SIGN: /[-+]/
TIMES: /[*\/]/
NUMBER: /\d+(\.\d+)?(e[-+]?\d+)?|\.\d+/i
NAME: /[a-z][a-z0-9]*(_[a-z0-9]+)*'*/i
_TO.2: /\.\.\.?/
_CARET: "^"
BAR: "|"
%declare FUNCTION _OPEN _CLOSE _AND _OR _NOT _FOR _IN _IF _ELSE
%ignore /\s+/
"""


class _KeepBars:
    always_accept = ("BAR",)

    def process(self, tokens: Iterator[Token]) -> Iterator[Token]:
        return tokens


@cache
def _parser() -> Lark:
    starts = ["formulas", "chain"]
    return Lark(
        GRAMMAR,
        start=starts,
        parser="lalr",
        lexer="basic",
        postlex=_KeepBars(),
        propagate_positions=True,
    )


def parsed(text: str, start: str, is_function: Callable[[str], bool]) -> Tree[Token]:
    """f(x) is an entry if f is a function, and a product if it is a number: the scope says."""
    parser, last = _parser().parse_interactive("", start), Token("", "")
    try:
        for token in _tokens(text, is_function):
            parser.feed_token(token)
            last = token
        tree: Tree[Token] = parser.feed_eof(last)
    except UnexpectedCharacters as error:
        raise ValueError(f"{error.char!r} has no meaning here") from None
    except UnexpectedToken as error:
        if last.type == "FUNCTION":
            raise ValueError(f"{last} needs brackets, as in {last}(…)") from None
        if text.count("|") > 2:
            raise ValueError("could not pair the bars: write abs(…) where they nest") from None
        if error.token.type == "$END":
            raise ValueError("the formula stops too soon: is a bracket still open?") from None
        raise ValueError(
            f"did not expect {error.token.value!r}" + f" after {last.value!r}" * bool(last)
        ) from None
    level = [tree]
    for _ in range(4 * DEEPEST):
        level = [part for each in level for part in each.children if isinstance(part, Tree)]
    if level:
        raise ValueError(f"the formula is nested more than {DEEPEST} deep")
    return tree


def _tokens(text: str, is_function: Callable[[str], bool]) -> Iterator[Token]:
    brackets: list[str] = []
    ends_a_formula = False
    for token in _parser().lex(text):
        if token.type == "NAME":
            token.type = WORDS.get(token.lower()) or ("FUNCTION" if is_function(token) else "NAME")
        elif token.type == "BAR":
            token.type = "_CLOSE" if ends_a_formula and brackets[-1:] == ["|"] else "_OPEN"
        if token.type == "_OPEN" or re.fullmatch(r"[(\[{]", token):
            brackets.append(token)
        if is_closing := token.type == "_CLOSE" or token in (")", "]", "}"):
            del brackets[-1:]
        if len(brackets) > DEEPEST:
            raise ValueError(f"the formula is nested more than {DEEPEST} deep")
        ends_a_formula = is_closing or token.type in ("NAME", "NUMBER")
        yield token
