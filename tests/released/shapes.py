"""JSON as a set of facts, so that a reply keeps a promise when it has every fact of the frozen one."""

import json

KINDS = {
    bool: "true or false",
    int: "a number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "an object",
}


def shape(value, path="", codes=()):
    """Each key and the kind of its value. Under the keys in `codes`, the value itself counts too.

    A null promises its key alone. The items of a list are taken together.
    """
    facts = {f"{path or 'it'} is there"}
    if value is not None:
        facts.add(f"{path or 'it'} is {KINDS[type(value)]}")
    if isinstance(value, dict):
        facts.update(*(shape(item, f"{path}.{key}", codes) for key, item in value.items()))
    elif isinstance(value, list):
        facts.update(*(shape(item, f"{path}[]", codes) for item in value))
    elif path.rpartition(".")[2] in codes:
        facts.add(f"{path} is {json.dumps(value)}")
    return facts
