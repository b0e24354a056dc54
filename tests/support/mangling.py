"""Seeded damage to text files."""

import re


def mangled(text, rng):
    junk = [
        "",
        ",",
        '"',
        "\n",
        "-",
        "1e999",
        "nan",
        "[",
        "{",
        "}",
        "0",
        "1",
        "9" * 400,
        "9" * 5000,
        "null",
        "é",
        "\0",
        "=",
        ".",
    ]
    pieces = re.findall(r"[\w.]+|.|\n", text)
    for _ in range(rng.randint(1, 3)):
        pieces[rng.randrange(len(pieces))] = rng.choice(junk if rng.random() < 0.7 else pieces)
    return "".join(pieces)
