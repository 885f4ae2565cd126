"""Rewriting what Pandoc, Marp, MyST, Jekyll and HTML add to Markdown as plain CommonMark."""

import re
from collections.abc import Callable

from tutorium.course import prose
from tutorium.course.document import Document, Reason
from tutorium.course.readers import html_tags
from tutorium.course.readers.ruled_tables import as_pipe_tables

_LISTING = r"""
    (?P<code>^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})
        (?s:.*?)(?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z))
"""
# One pass finds all of these, so that a dollar sign in code opens no formula.
_VERBATIM = re.compile(
    _LISTING
    + r"""
    | (?P<role>(?::[\w-]{1,20}:|\{[\w:-]{1,20}\})`[^`\n]{0,200}`)
    | (?P<span>(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^\n]|\n(?!\n)){1,500}?(?<!`)(?P=ticks)(?!`))
    | <!--(?P<comment>(?s:(?!<!--).)*?)-->
    | (?P<drawing>(?:^[ \t]*|(?<=>)|(?=<\w+[ ]))<(?P<tag>style|script|svg)\b(?!>[ ][a-z]+[ ]\w)
          (?s:(?!<(?P=tag)).)*?</(?P=tag)>
        | \\begin\{(?P<picture>tikzpicture|figure)\}
          (?s:(?!\\begin\{(?P=picture)).)*?\\end\{(?P=picture)\})
    | (?<!\\)\$\$(?P<display>(?:[^$]|\$(?!\$)){1,5000})\$\$
    | \\\[(?P<bracketed>(?=[^\]]{0,200}(?:[=^_]|\\\w))(?s:(?!\\\[).){1,5000}?)\\\]
    | (?P<environment>\\begin\{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}
        (?s:(?!\\begin\{(?P=name)).)*?\\end\{(?P=name)\})
    | \\\((?P<round>(?s:(?!\\\().){1,1000}?)\\\)
    | (?<![\\$])\$(?P<inline>(?!\s)(?:[^$`\n]|\n(?!\n)){1,1000})(?<![\s\\])\$(?!\d)
    """,
    re.M | re.X,
)
_PLACEHOLDER = re.compile("\ufdd0(\\d+)\ufdd1")  # two characters that Unicode keeps for private use
_MARP_DIRECTIVE = re.compile(r"\s*(?:_?[a-z][\w-]*:|fit\b|TODO|markdownlint|prettier)")
_REFERENCE_NAMES = {"fig": "the figure", "tab": "the table", "eq": "the equation"}

# Tracked changes, as CriticMarkup writes them, and Pandoc from a Word file.
_CHANGES = [
    re.compile(pattern, re.S)
    for pattern in (
        r"\{--(?P<old>(?:(?!\{--).){1,5000}?)--\}",
        r"\{(?P<mark>\+\+|==)(?P<new>(?:(?!\{(?P=mark)).){1,5000}?)(?P=mark)\}",
        r"\{~~(?P<old>(?:(?!\{~~|~>).){0,5000})~>(?P<new>(?:(?!\{~~).){0,5000}?)~~\}",
        r"\{>>(?P<comment>(?:(?!\{>>).){1,5000}?)<<\}",
        r"\[(?P<old>[^\[\]]{1,5000})\]\{\.deletion\b[^{}]{0,200}\}",
        r"\[(?P<new>[^\[\]]{1,5000})\]\{\.insertion\b[^{}]{0,200}\}",
        r"\[(?P<comment>[^\[\]]{0,5000})\]\{\.comment-(?:start|end)\b[^{}]{0,200}\}",
    )
]


def _author_and_year(citation: re.Match[str]) -> str:
    return f"{citation[1].capitalize()} ({citation[2]})"


_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"^[ \t>]*(?::{3,}.*|:end_tab:|\. \. \.|\[TOC\]|\([\w-]+\)=|\{:.*\})[ \t]*$", ""),
    (r"^[ \t]*\\(?:begin|end)\{\w+\}(?:\[[^\]\n]*\]|\{[^{}\n]*\})*[ \t]*", ""),
    (r"^[ \t]*\\[a-z]{3,}(?:\{[^{}\n]*\})?[ \t]*$", ""),
    (r"\{%[^{}\n]*%\}|\{\{<[^{}\n]*>\}\}|(?<=> )\[![A-Za-z]+\]", ""),
    (r" ?\{(?:[#.:] ?[A-Za-z]|[\w-]+=|-(?=\}))[^{}\n]*\}(?=[ \t]*$)", ""),
    (r"(?<=\))\{(?:[#.:]|[\w-]+=)[^{}]{0,2000}\}", ""),
    (r"\[([^\[\]]{1,300})\]\{[#.][^{}]{0,200}\}", r"\1"),
    (r"[\[(]\*\*([^*]{1,1000}(?:\*[^*]{1,100}\*[^*]{1,500}){0,3})\*\*\](?!\()", r"\1"),
    (r"\(\*\*((?=[^*]{0,1000}(?:\ufdd0|\.\*))[^*]{1,1000})\*\*\)", r"\1"),
    (r"\[\[(?:[^\[\]|\n]{1,200}\|)?([A-Za-z][^\[\],\n]{1,200})\]\]", r"\1"),
    (r"\s?\[(?:see |e\.g\.,? )?-?@[^\[\]]{1,300}\](?!\()", ""),
    (r"(?<![\w.])@([A-Za-z]{2,40})_?(\d{4})\w*(?: \[[^\[\]]{1,30}\])?", _author_and_year),
    (r"\\(?:textbf|alert)\{([^{}]*)\}", r"**\1**"),
    (r"\\(?:emph|textit)\{([^{}]*)\}", r"*\1*"),
    (
        r"\\(?:pause|vfill|newpage|noindent|centering|small(?:skip)?|footnotesize)\b"
        r"|\\[vh]space\{[^{}]*\}",
        "",
    ),
]


class Formulas:
    """Holds formulas and code aside, where neither the rewrites nor the parser can alter them."""

    def __init__(self) -> None:
        self._held: list[str] = []

    def hold(self, text: str) -> str:
        self._held.append(text)
        return f"\ufdd0{len(self._held) - 1}\ufdd1"

    def restore(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: self._held[int(found[1])], text)


def to_commonmark(text: str, formulas: Formulas, document: Document) -> str:
    """`text` without the dialects' markup, and with its formulas held in `formulas`."""
    code: list[str] = []

    def hold_code(source: str) -> str:
        code.append(source)
        return f"\ufdd2{len(code) - 1}\ufdd3"

    def set_aside(found: re.Match[str]) -> str:
        if found["code"] or found["span"]:
            return hold_code(found[0])
        if found["role"]:
            return _role(found[0], formulas)
        if display := found["display"] or found["bracketed"] or found["environment"]:
            return formulas.hold(f"$${display.strip()}$$")
        if inline := found["inline"] or found["round"]:
            return formulas.hold(f"${inline.strip()}$")
        note = found["comment"] or ""
        before = found.string[max(0, found.start() - 20) : found.start()]
        if note and all(prose.breaks_off(side.rstrip(" ")) for side in (before, note)):
            return hold_code("`<!--`") + note + hold_code("`-->`")  # a sentence about comments
        if found["drawing"]:
            document.leave_out(Reason.FIGURE, found[0])
        elif not _MARP_DIRECTIVE.match(note):
            if "marp" in document.fields and len(note.split()) >= 8:
                return f"\n\n{' '.join(note.split())}\n\n"
            document.leave_out(Reason.COMMENT, note)
        return ""

    # Columns are told by position, so tables come before any rewrite, but for hiding listings.
    text = re.sub("[\ufdd0-\ufdd4]", "", text)
    text = re.sub(_LISTING, lambda found: hold_code(found[0]), text, flags=re.M | re.X)
    text = _VERBATIM.sub(set_aside, _with_code(as_pipe_tables(text), code))
    text = re.sub(r"\s?\(\ufdd4[^()\ufdd4]*\ufdd4\)", "", text).replace("\ufdd4", "")
    text = _with_changes_accepted(text, formulas, code, document)
    text = html_tags.with_mentions_held(text, hold_code)
    # Where no note has that name, [^abc] is a regular expression.
    notes = set(re.findall(r"^(\[\^[\w-]+\]):", text, flags=re.M))
    text = re.sub(r"^\[\^[\w-]+\]: *", "\n", text, flags=re.M)
    text = re.sub(r"\[\^[\w-]+\]", lambda mark: "" if mark[0] in notes else mark[0], text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.M)
    return _with_code(html_tags.without_markup(text, document), code)


def _with_changes_accepted(
    text: str, formulas: Formulas, code: list[str], document: Document
) -> str:
    def accepted(change: re.Match[str]) -> str:
        parts = change.groupdict()
        for part, reason in (("old", Reason.STRUCK), ("comment", Reason.COMMENT)):
            if gone := parts.get(part):
                document.leave_out(reason, formulas.restore(_with_code(gone, code)))
        return parts.get("new") or ""

    for pattern in _CHANGES:
        text = pattern.sub(accepted, text)
    return text


def _with_code(text: str, code: list[str]) -> str:
    return re.sub("\ufdd2(\\d+)\ufdd3", lambda found: code[int(found[1])], text)


def _role(role: str, formulas: Formulas) -> str:
    """Sphinx's :name:`target`. A cross-reference is marked, so that "(Fig. 2)" can go whole."""
    name, target, _ = role.split("`")
    name = name.strip(":{}")
    if name == "math":
        return formulas.hold(f"${target}$")
    if name in ("numref", "ref", "eqref", "eq", "doc"):
        prefix = "eq" if name.startswith("eq") else re.split(r"[-_:]", target)[0]
        return f"\ufdd4{_REFERENCE_NAMES.get(prefix, 'another section')}\ufdd4"
    is_invisible = name.startswith("cite") or name.endswith(("label", "tab", "width", "height"))
    return "" if is_invisible else target
