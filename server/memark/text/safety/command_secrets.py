"""Passwords in the arguments of well-known commands, and in SQL."""

import re
from collections.abc import Iterator

from memark.text.safety.secret_values import Span, unless_placeholder

_COMMANDS = (
    (r"mysql[a-z]{0,8}|mariadb(?:-[a-z]{1,8})?|7z[az]?", r"-p"),
    (r"curl", r"(?:-[a-zA-Z]{0,5}[uU]\s*|--(?:proxy-)?user[\s=]+)[\"']?[^\s:\"']{0,100}:"),
    (r"http|https|xh", r"(?:-a|--auth)[\s=]+[\"']?[^\s:\"']{1,100}:"),
    (r"mongo(?:sh|dump|restore|import|export)?", r"-p\s*"),
    (r"(?:docker|podman|registry|az|oc|cf) login|cqlsh", r"-p\s*"),
    (r"lftp", r"-u\s*[\"']?[^\s,]{1,100},"),
    (r"openssl", r"(?:-k\s+|-pass(?:in|out|word)?\s+[\"']?pass:)"),
    (r"sshpass(?= -p)", r"-p\s*"),
    (r"redis-cli", r"-a\s+"),
    (r"sqlcmd|mosquitto_[ps]ub|ipmitool|zip|unzip", r"-P\s*"),
    (r"ldap(?:search|add|modify|whoami)", r"-w\s+"),
    (r"keytool|jarsigner", r"-(?:store|key)pass\s+"),
    (r"smbclient", r"-U\s*[\"']?[^\s%]{1,100}%"),
)
"""Programs that take a password in a short option, and what stands before the password."""
_ANY_PROGRAM = rf"(?:{'|'.join(program for program, _ in _COMMANDS)})(?:\.exe)?\s"
_ARGUMENTS = r"(?:[^\n|;&`]|(?<=\\)\n|(?<=\\\r)\n){0,400}?\s"
_ARGUMENT = r"[\"']?(?P<value>(?:(?<=[\"'])[^\n\"']{4,200}(?=[\"'])|[!#-&(-:<-_a-{}~]{4,200}))"
_PASSWORD_FILE = (
    r"(?:ht|mosquitto_)passwd(?P<options>(?: +-[a-zA-Z25]{1,8}(?: \d{1,6})?){1,6})"
    r"(?: +(?P<file>[^\s|;&>`]{1,200}))?? +[^\s|;&>`]{1,100} +"
    r"[\"']?(?P<value>(?<=[\"'])[^\n\"']{4,200}(?=[\"'])|[^\s\"'|;>`)]{4,200})[\"']?(?= *(?:[|;>`)#\r\n]|&&|$))"
)
"""With `-b`, the password is the last argument. With `-n`, there is no file."""
_PIPED = (
    r"echo (?:-n )?[\"']?(?P<value>[^\s\"'|]{4,200})[\"']? ?\| ?"
    r"(?:sudo -S\b|[^\n|]{0,200}--password-stdin)"
)
_ORACLE = (
    r"(?:sqlplus|sqlldr|expdp|impdp)(?: -\w{1,10}){0,3} [\"']?\w{1,30}/(?P<value>[^\s@\"'`]{4,200})"
)
_SQL = r"identified (?:with \w{1,40} )?by ['\"](?P<value>[^\s'\"]{4,200})['\"]"
_NOT_AN_ARGUMENT = r"^(?:[A-Z]+|\d{1,5}(?::\d+)?|(?i:(?:my|api)?[_-]?(?:pass\w*|token|key)))$|^-"


def find(text: str, lowered: str) -> Iterator[Span]:
    for match in re.finditer(_SQL, lowered) if "identified " in lowered else ():
        yield from _argument(text, match)
    for cues, pattern in (("echo ",), _PIPED), (("sqlplus ", "sqlldr ", "pdp "), _ORACLE):
        for match in re.finditer(pattern, text) if any(map(text.__contains__, cues)) else ():
            yield from _argument(text, match)
    if " -" in text and re.search(_ANY_PROGRAM, text):
        yield from _in_commands(text)
    for match in re.finditer(_PASSWORD_FILE, text) if "passwd -" in text else ():
        # In a sentence, the word after the options is no file.
        has_file = re.search(r"[./$]|passw|auth|users", match["file"] or "")
        if "b" in match["options"] and (not match["file"] if "n" in match["options"] else has_file):
            yield from _argument(text, match)


def _in_commands(text: str) -> Iterator[Span]:
    for program, option in _COMMANDS:
        pattern = rf"(?<![\w-])(?:{program})(?:\.exe)?(?=\s){_ARGUMENTS}{option}{_ARGUMENT}"
        for match in re.finditer(pattern, text, re.A):
            yield from _argument(text, match)


def _argument(text: str, match: re.Match[str]) -> Iterator[Span]:
    """The command says that this is a password, so a plain word counts too."""
    start, end = match.span("value")
    if not re.search(_NOT_AN_ARGUMENT, text[start:end].rstrip(".,;*")):
        yield from unless_placeholder(text, start, end, "password")
