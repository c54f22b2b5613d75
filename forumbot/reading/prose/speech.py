"""Blanks out what characters say and think, which declares nothing."""

import re

_QUOTED = re.compile(r"«[^«»]*»|«[^«»\n]*|“[^“”]*”|\"[^\"\n]*\"|(?<!\w)°[^°\n]*°|~[^~\n]*~")
_DASHED = re.compile(r"^[ \t]*[-–—―].*", re.MULTILINE)
_INCISE = re.compile(r"\w-(?:t-)?(?:il|elle|je)\b")
_NEXT_SENTENCE = re.compile(r"(?:^[ \t]*[-–—―]|[.!?…]) *(?=(\w+))")


def without_speech(text: str, speakers: frozenset[str]) -> str:
    """Keeps every character in its place. After a dash, the story resumes at `dit-il` or at one of `speakers`."""

    def blank_line(line: re.Match[str]) -> str:
        resumes = [found.end() for found in _NEXT_SENTENCE.finditer(line[0]) if found[1].lower() in speakers]
        resumes += [found.start() + 1 for found in _INCISE.finditer(line[0])]
        cut = min(resumes, default=len(line[0]))
        return " " * cut + line[0][cut:]

    return _DASHED.sub(blank_line, _QUOTED.sub(_blank_quote, text))


def _blank_quote(quote: re.Match[str]) -> str:
    ends_sentence = quote[0].rstrip('»”"°~ ').endswith((".", "!", "?", "…"))
    return ("." if ends_sentence else ",").rjust(len(quote[0]))
