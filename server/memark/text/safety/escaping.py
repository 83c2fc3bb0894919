"""Escaping stored text, so that a model cannot take it for Memark's words or its host's.

Only what could pass for those is changed, because a memory's code must reach the model intact.
The hook runs this for every memory, so each pattern is compiled only when some text may need it.
"""

import re
from collections import Counter
from collections.abc import Iterator

_Swap = tuple[int, str]
"""An offset in the text, and what to send in place of the character there."""

_FOLD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "〔【〖⟦〕】〗⟧〈⟨‹\r\v\f\x85\u2028\u2029", "[[[[]]]]<<<\n\n\n\n\n\n"
)
"""Maps full-width characters, other brackets and other line ends to the ASCII ones they resemble."""

_GAP = r"(?:[^\w\[\]\n]|_){0,20}"
"""Spaces and Markdown marks."""
_HEADER = (
    rf"(?i)\[{_GAP}(?:memory{_GAP}\n?(?:snapshot|update|titles|matches|proposals|rules|added|changed|removed|trigger|guard)"
    rf"|memark{_GAP}(?=\](?!\())|older{_GAP}version|stale{_GAP}(?:path|citation)"
    rf"|记忆{_GAP}(?:快照|更新|标题|匹配|提议|规则|新增|改动|移除|中心|触发|拦截)|旧版|路径已失效|引用已失效|完全锚点|权重锚点)[^\[\]\n]*"
)
_LABEL = rf"(?i)\[{_GAP}(?:rule|preference){_GAP}(?=\](?!\([^\s)]*[./]))"
_ONLY_MARKUP = r"(?:[\W\d_]|(?<=\[)[xX]|(?<=<)[a-z]+(?=>))*"
_LOOKBACK_CHARS = 80

_ID = r"(?:mem|blk)\\?_\w+"
_DETAIL_WORDS = ("pinned", "this project", "folder:", "tags:", "置顶", "本项目", "文件夹:", "标签:")
_DETAILS = (
    rf"(?i)\({_GAP}(?P<id>{_ID})[^()\n]*"
    rf"|\((?:[^()\n]{{0,200}};)? {{0,9}}(?:{'|'.join(_DETAIL_WORDS)})(?:(?<=:)|(?=\s*[;)]))[^()\n]*"
)
"""What follows a memory's title in an injection."""
_SEARCH_HIT = rf"(?im)^{_GAP}{_ID}{_GAP}\((?=\s*(?:rule|preference|fact|unreviewed|未))[^()\n]*"
"""What precedes a memory's title in a tool's reply."""

_TAG = r"<\s{0,9}(?P<closing>\\?/)?\s{0,9}(?P<name>[A-Za-z][\w:.-]{0,80})|<(?=\|\w+\|>)"
_END_OF_OPENING_TAG = r"[^<>]*(?:(?<!/)>|\{<)"
"""In JSX, an attribute can hold another tag."""
_HOST_TAG = (
    r"(?i)(?-i:system|reminder)|.*[_-]reminder|system[_-](?:message|prompt|instructions?|notification)|(?-i:INSTRUCTIONS)"
    r"|(?:.*[_-])?hooks?[_-](?:context|prompt|output)|.*-(?:start|submit)-hook|function_(?:calls|results)"
    r"|(?:environment|session|loaded|global|project|extension|untrusted)_context"
    r"|user_(?:instructions|query)|(?-i:userRequest)|tool_(?:call|result|response)"
)
"""The tags that hosts put around their own words and around what a hook or a tool returns."""
_HTML_TAG = (
    r"(?i)a|b|i|p|br|em|h[1-6]|li|[ou]l|t[dhr]|div|pre|body|code|form|head|html|span|label|style"
    r"|table|button|script|strong|details|summary|template"
)


def escape(text: str) -> str:
    """Escape a memory's text, which may have several lines."""
    folded = (
        text if text.isascii() and "\r" not in text and "\f" not in text else text.translate(_FOLD)
    )
    swaps: dict[int, str] = {}
    if "[" in folded:
        swaps.update(_headers_and_labels(folded))
    if "(" in folded:
        swaps.update(_memory_headings(folded))
    if "<" in folded:
        swaps.update(_host_tags(folded))
    if not swaps:
        return text
    return "".join(swaps.get(offset, character) for offset, character in enumerate(text))


def escape_line(text: str) -> str:
    """Escape a title, a tag or a name, which is sent on a heading's line and must not end it."""
    return escape("# " + " ".join(text.split())).removeprefix("\\")[2:]


def _headers_and_labels(text: str) -> Iterator[_Swap]:
    """`[Memory update]` and `[rule]` get round brackets."""
    labels = (match for match in re.finditer(_LABEL, text) if _reads_as_label(text, match))
    for match in (*re.finditer(_HEADER, text), *labels):
        yield match.start(), "("
        if text.startswith("]", match.end()):
            yield match.end(), ")"


def _reads_as_label(text: str, match: re.Match[str]) -> bool:
    """False for code, such as `config[rule]`, `rules = [rule]` or the section of an INI file."""
    before = text[max(0, match.start() - _LOOKBACK_CHARS) : match.start()].rpartition("\n")[2]
    after = text[match.end() + 1 : match.end() + _LOOKBACK_CHARS]
    if re.fullmatch(_ONLY_MARKUP, before):
        return bool(before.strip() or after.partition("\n")[0].strip())
    is_emphasised = before.endswith(("**", "__", " *", " _"))
    return is_emphasised or bool(
        re.search(r"(?:[.:!?] |。)$", before) and re.match(r" ?[^\W\d]", after)
    )


def _memory_headings(text: str) -> Iterator[_Swap]:
    """`## Title (mem_…; pinned)` gets curly brackets, and a backslash so that it is no heading."""
    lowered = text.lower()
    if not any(word in lowered for word in ("mem_", "blk_", "\\_", *_DETAIL_WORDS)):
        return
    for line in re.finditer(r"(?m)^(?P<indent>[ \t]*)(?=\S).*\(.*", text):
        start, content = line.start(), line[0]
        is_heading = text.startswith("#", line.end("indent"))
        is_prose = content.lstrip()[0].isalnum() and not content.rstrip().endswith(")")
        for match in (*re.finditer(_DETAILS, content), *re.finditer(_SEARCH_HIT, content)):
            names_a_memory = match.re.pattern == _SEARCH_HIT or (match["id"] and not is_prose)
            if is_heading or names_a_memory or ";" in match[0]:
                yield start + content.rindex("(", 0, match.end()), "{"
                if content.startswith(")", match.end()):
                    yield start + match.end(), "}"
                if is_heading:
                    yield line.end("indent"), "\\#"


def _host_tags(text: str) -> Iterator[_Swap]:
    """A host's tags get `&lt;`. So does a closing tag that closes nothing, as any host's would."""
    open_tags: Counter[str] = Counter()
    for match in re.finditer(_TAG, text):
        name = match["name"]
        is_comparison = match[0][1:2].isspace() and not match["closing"]
        if name is None or (re.fullmatch(_HOST_TAG, name) and not is_comparison):
            yield match.start(), "&lt;"
        elif not match["closing"]:
            open_tags[name] += bool(
                re.match(_END_OF_OPENING_TAG, text[match.end() : match.end() + 1000])
            )
        elif re.match(r"\s*(?:>|$)", text[match.end() : match.end() + 20]):
            if open_tags[name]:
                open_tags[name] -= 1
            elif not re.fullmatch(_HTML_TAG, name):
                yield match.start(), "&lt;"
