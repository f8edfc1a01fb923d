"""Make the WordNet extract that ontocrawl ships.

    python tools/make_wordnet.py /usr/share/wordnet    # from Debian's wordnet-base 3.0

It keeps the common nouns. Each line before the blank one is a word and its commonest senses, as
numbers; line N after it gives the hypernym of sense N. Numbers are hexadecimal.
"""

import lzma
import sys
from pathlib import Path

TARGET = Path(__file__).parent.parent / "ontocrawl" / "text" / "data"
MAX_SENSES = 6
MAX_WORDS = 2


def entries(path):
    return (line.split() for line in path.read_text("ascii").splitlines() if line[0] != " ")


def read_hypernyms(folder):
    """Instances such as "Paris" are left out: a name is no word for a class."""
    hypernyms = {}
    for fields in entries(folder / "data.noun"):
        pointers = fields[5 + 2 * int(fields[3], 16) : fields.index("|")]
        if "@i" not in pointers:
            hypernyms[fields[0]] = pointers[pointers.index("@") + 1] if "@" in pointers else None
    return hypernyms


def main(folder):
    hypernyms = read_hypernyms(folder)
    numbers = {offset: f"{number:x}" for number, offset in enumerate(hypernyms)}
    words = []
    for word, _, count, *rest in entries(folder / "index.noun"):
        senses = [numbers[offset] for offset in rest[-int(count) :] if offset in numbers]
        parts = word.replace("'s", "").replace("-", "_").split("_")
        if senses and len(parts) <= MAX_WORDS and all(map(str.isalpha, parts)):
            words.append(f"{' '.join(parts)}\t{' '.join(senses[:MAX_SENSES])}")
    lines = [*sorted(words), "", *(numbers.get(above, "-") for above in hypernyms.values())]
    (TARGET / "wordnet.txt.xz").write_bytes(lzma.compress("\n".join(lines).encode(), preset=9))
    header = (folder / "data.noun").read_text("ascii").splitlines()
    notice = (line[4:].strip() for line in header if line[0] == " ")
    intro = "wordnet.txt.xz is an extract of WordNet 3.0, made by tools/make_wordnet.py.\n\n"
    (TARGET / "wordnet-LICENSE.txt").write_text(intro + "\n".join(notice) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
