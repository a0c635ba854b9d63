"""What a report's own style sheet says of each element, so that paper needs no list of any job's classes."""

import re
from collections.abc import Mapping
from typing import Any

import cssselect2  # type: ignore[import-untyped]
import tinycss2  # type: ignore[import-untyped]

#: Inside a drawing these become its attributes. Elsewhere each is kept as the attribute `css-NAME`.
_DRAWN = ("fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "font-weight", "font-size")
_WRITTEN = ("color", "background", "font-weight", "font-style", "text-transform", "display")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,\s*([^()]*))?\)")


def resolve(page: Any, rows: int) -> None:
    """Rules for a particular medium or width are left out, and so are a table's rows after the first `rows`."""
    matcher = cssselect2.Matcher()
    for rule in tinycss2.parse_stylesheet("\n".join(page.xpath("head/style/text()"))):
        if rule.type != "qualified-rule":
            continue
        given = [each for each in tinycss2.parse_blocks_contents(rule.content) if each.type == "declaration"]
        declared = {each.name: tinycss2.serialize(each.value).strip() for each in given}
        try:
            for selector in cssselect2.compile_selector_list(rule.prelude):
                matcher.add_selector(selector, declared)
        except cssselect2.SelectorError:
            continue  # as a browser does

    def visit(node: Any, variables: Mapping[str, str], drawn: bool) -> None:
        element, own = node.etree_element, dict[str, str]()
        for _, _, pseudo, declared in matcher.match(node):
            if pseudo is None:
                own |= declared
            elif pseudo == "first-letter" and declared.get("text-transform") == "uppercase" and element.text:
                element.text = element.text[0].upper() + element.text[1:]

        def filled(value: str) -> str:
            return _VARIABLE.sub(lambda use: variables.get(use[1], use[2] or ""), value)

        variables = {**variables, **{name: filled(value) for name, value in own.items() if name.startswith("--")}}
        drawn |= element.tag == "svg"
        for prefix, names in (("", _DRAWN if drawn else ()), ("css-", _WRITTEN)):
            for name in names:
                if value := filled(own.get(name, "")):
                    element.set(prefix + name, value)
        for child in node.iter_children():
            if child.index >= rows and child.local_name == "tr":
                break
            visit(child, variables, drawn)

    visit(cssselect2.ElementWrapper.from_html_root(page), {}, False)
