"""The keys that identify a row. Only here is a name taken apart."""

from .values import Json, integer, mapping, text

COUNT_KEYS = ("n", "launches")


def _from_name(name: str) -> dict[str, str]:
    """For files of release 0.1.0, whose rows have no `keys`."""
    family, *parts = name.split("/")
    if not parts:
        raise ValueError("a row needs `keys`, or a `name` of the form family/workload/...")
    first_key = next((i for i, part in enumerate(parts) if i and ":" in part), len(parts))
    keys = {key: value for key, _, value in (part.partition(":") for part in parts[first_key:])}
    return keys | {"family": family, "workload": "/".join(parts[:first_key])}


def read_keys(row: Json, name: str) -> dict[str, str]:
    """`family`, `workload` and the row's own keys."""
    if "keys" in row:
        keys = {text(key): text(value) for key, value in mapping(row["keys"], "keys").items()}
    else:
        keys = _from_name(name)
    if not {"family", "workload"} <= keys.keys():
        raise ValueError("`keys` needs a `family` and a `workload`")
    for key in COUNT_KEYS:
        if key in keys:
            integer(int(keys[key]) if keys[key].isdecimal() else keys[key], key, low=1)
    return keys
