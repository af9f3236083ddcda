"""Seeded damage to bytes and to JSON. TEST_FUZZ_SCALE multiplies the rounds."""

import copy
import os
import random

SCALE = int(os.environ.get("TEST_FUZZ_SCALE", "1"))
ODD_BYTES = [b"\xff\xff\xff\xff", b"\0\0\0\0", b"-1", b"1e999", b"9" * 20, b"\n", b" "]
ODD_VALUES = [
    *(None, True, 0, -1, 0.5, 2**31, 2**63, -(2**63) - 1, 10**30, 1e308, -1e308),
    *("", "a", "\0", "é日🙂", "../a", "{{ x }}", '"""\\', "a\nb", "x" * 300),
    *([], {}, [None], [[]], ["a", "a"], {"a": None}, {"": {}}),
]


def seeds(rounds):
    """Give a generator for each round, so that a round can be run again alone."""
    return map(random.Random, range(rounds * SCALE))


def damaged(rng, data, pieces=ODD_BYTES):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at, piece = rng.randint(0, len(data)), rng.choice(pieces)
        start = rng.randint(0, len(data))
        length, new = rng.choice(
            [
                (0, piece),
                (len(piece), piece),
                (1, rng.randbytes(1)),
                (rng.randint(1, 20), b""),
                (0, data[start : start + 40]),
            ]
        )
        data[at : at + length] = new
    return bytes(data[: rng.randint(0, len(data))] if rng.random() < 0.1 else data)


def _places(value):
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def altered(rng, value):
    """Remove one part of a value, or put an odd value or another part in its place."""
    value = copy.deepcopy(value)
    places = list(_places(value))
    (owner, key), (other, other_key) = rng.choices(places, k=2)
    moved = copy.deepcopy(other[other_key])
    choice = rng.random()
    if choice < 0.15:
        del owner[key]
    elif choice < 0.3 and isinstance(owner, dict):
        owner[str(other_key)] = moved
    else:
        owner[key] = moved if choice < 0.5 else rng.choice(ODD_VALUES)
    return value
