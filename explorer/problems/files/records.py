"""JSON, JSON Lines and Parquet as tables, in the shapes that public benchmarks have."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from explorer.problems.files.headings import key_columns, problem_columns
from explorer.problems.files.table import MOST_UNPACKED, Cell, Row, Stored, Table
from explorer.problems.files.text import lines
from explorer.refusal import Refusal

# Without a quotation mark, a line of brackets is a problem for `brackets`.
OPENS_JSON = re.compile(r'\s*[\[{][\s\[{]*"')
ROLES = {"user": "question", "human": "question", "assistant": "answer", "gpt": "answer"}
RIGHT_CHOICE = (Stored("1"), Stored("1.0"))
DECODER = json.JSONDecoder(parse_int=Stored, parse_float=Stored, parse_constant=lambda _: None)


def is_json(text: str) -> bool:
    opening = [line for _, line in islice(lines(text), 3)]
    return any(map(OPENS_JSON.match, [text, *opening]))


def json_tables(text: str) -> list[Table]:
    try:
        document = DECODER.decode(text)
    except json.JSONDecodeError as error:
        if not any(isinstance(decoded(line), dict) for _, line in islice(lines(text), 3)):
            raise Refusal(
                f"Line {error.lineno} is not valid JSON ({error.msg}); mend it."
            ) from None
        return tables(((number, decoded(line)) for number, line in lines(text)), "", "line")
    found = lists(document, "")
    return [table for path, items in found for table in tables(enumerate(items, 1), path, "item")]


def parquet_tables(data: bytes) -> list[Table]:
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(max(g.total_byte_size, 50 * g.num_rows) for g in groups) > MOST_UNPACKED:
            raise Refusal(f"It unpacks to over {MOST_UNPACKED >> 20} MB; split it.")
        return tables(enumerate(file.read().to_pylist(), 1), "", "row")
    except (pyarrow.ArrowException, OSError):
        raise Refusal("It is a damaged Parquet file; download or save it again.") from None


def decoded(line: str) -> Any:
    try:
        return DECODER.decode(line.removesuffix(","))
    except ValueError:
        return Stored(line, fault="The line is not one whole JSON object.")


def lists(node: Any, path: str) -> Iterator[tuple[str, list[Any]]]:
    """Each list of items in a document, with the names that lead to it."""
    if isinstance(node, list):
        if any(map(holds_records, node)):
            for number, child in enumerate(node, 1):
                yield from lists(child, f"{path}[{number}]")
        elif node:
            yield path, node
    elif not isinstance(node, dict):
        return
    elif columns := as_columns(node):
        yield path, columns
    elif not holds_records(node) and is_record(node):
        yield path, [node]
    elif not any(isinstance(child, dict | list) for child in node.values()):
        yield path, [list(pair) for pair in node.items()]  # {"12+34": 46}
    elif all(is_record(child) and not holds_records(child) for child in node.values()):
        yield path, list(node.values())
    else:
        for name, child in node.items():
            yield from lists(child, f"{path}.{name}".removeprefix("."))


def is_record(node: Any) -> bool:
    if not isinstance(node, dict):
        return False
    return bool(problem_columns([k for k, v in node.items() if not isinstance(v, dict | list)]))


def holds_records(node: Any) -> bool:
    if not isinstance(node, dict):
        return False
    has_key = is_record(node) and key_columns(list(node))
    children = (child for child in node.values() if isinstance(child, list))
    return not has_key and any(is_record(item) for child in children for item in child[:3])


def as_columns(node: dict[str, Any]) -> list[dict[str, Any]]:
    """{"question": [...], "answer": [...]}, or with a row's number for each, as pandas has it."""
    columns = {
        name: dict(enumerate(child)) if isinstance(child, list) else child
        for name, child in node.items()
        if isinstance(child, list) or (isinstance(child, dict) and all(map(str.isdecimal, child)))
    }
    if not problem_columns(list(columns)) or not key_columns(list(columns)):
        return []
    indices = dict.fromkeys(index for column in columns.values() for index in column)
    return [{name: column.get(index) for name, column in columns.items()} for index in indices]


def tables(items: Iterable[tuple[int, Any]], part: str, unit: str) -> list[Table]:
    """Records that call their problem and their key by the same names share a table."""
    groups: dict[tuple[str, ...], tuple[list[str], list[Row]]] = defaultdict(lambda: ([], []))
    group_of: dict[tuple[str, ...], tuple[str, ...]] = {}
    loose: list[Row] = []
    for number, item in items:
        if not isinstance(item, dict):
            cells = [cell(value) for value in (item if isinstance(item, list) else [item])]
            loose.append(Row(number, cells, item.fault if isinstance(item, Stored) else ""))
            continue
        fields = dict(flattened(item, ""))
        if (shape := tuple(fields)) not in group_of:
            known = problem_columns(shape)
            known += key_columns(shape) if known else []
            group_of[shape] = tuple(shape[column] for column in known)
        headings, rows = groups[group_of[shape]]
        headings += [name for name in shape if name not in headings][: 200 - len(headings)]
        rows.append(Row(number, [fields.get(name, "") for name in headings]))
    if not groups:
        return [Table(loose.__iter__, (), part, unit)]
    if len(groups) > 1:
        loose += groups.pop((), ([], []))[1]
    _, first = next(iter(groups.values()))
    first += [row._replace(fault=row.fault or "It has no problem or question.") for row in loose]
    first.sort(key=lambda row: row.number)
    return [Table(rows.__iter__, tuple(names), part, unit) for names, rows in groups.values()]


def flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Cell]]:
    for name, value in record.items():
        if name == "target_scores" and isinstance(value, dict):  # multiple choice: 1 marks the key
            right = [key for key, score in value.items() if score in RIGHT_CHOICE]
            yield prefix + name, cell(right)
        elif isinstance(value, dict):
            yield from flattened(value, f"{prefix}{name}.")
        elif turns := conversation(value):
            yield from turns.items()
        else:
            yield prefix + name, cell(value)


def conversation(value: Any) -> dict[str, Cell]:
    """A chat of one question and its answer."""
    messages = [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
    turns = [
        (role, cell(message.get("content", message.get("value"))))
        for message in messages
        if (role := ROLES.get(str(message.get("role", message.get("from")))))
    ]
    return dict(turns) if len(dict(turns)) == len(turns) else {}


def cell(value: Any) -> Cell:
    match value:
        case Stored() | str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int() | float():
            return Stored(str(value))
        case [only]:
            return cell(only)
        case list():
            return Row(0, [cell(item) for item in value]).whole
    return str(value)
