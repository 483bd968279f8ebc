"""Small synthetic tables with all that is odd in real data, kept as the text of their ARFF cells."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

ZONES = ("Europe/Berlin", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe", "GMT-03:00")
MANY_ROWS = (8_300, 20_100)
"""Just more than a model, and than `predict`, takes in one block."""
_DATE_PATTERNS = {
    "yyyy-MM-dd": "%Y-%m-%d",
    "dd/MM/yyyy HH:mm": "%d/%m/%Y %H:%M",
    "yyyy-MM-dd HH:mm Z": "%Y-%m-%d %H:%M +0530",
}
_ODD_LABELS = ("'a b'", "A", "a", "'it\\'s'", "(a)", "1", "1.0", "é", "'x,y'", "'50%'")
_WORDS = ("cat", "Cat", "dog", "DOG", "fish", "the", "running", "a", "x1", "Straße", "it\\'s", "b-c", "42", "end.")


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    weight: str = "1"
    is_sparse: bool = False


@dataclass(frozen=True)
class Table:
    declarations: tuple[str, ...]
    """What follows each `@attribute`."""
    class_index: int
    train: tuple[Row, ...]
    test: tuple[Row, ...]
    zone: str = "UTC"
    """The time zone of the JVM that reads it."""
    test_size: int = 0
    """If above 0, the test rows after the first are repeated until there are this many."""

    def training_text(self):
        return self._text(self.train)

    def test_text(self):
        repeated = self.test[1:] or self.test
        return self._text((self.test + repeated * (self.test_size // len(repeated)))[: self.test_size or None])

    def without_column(self, at):
        def cut(items):
            return items[:at] + items[at + 1 :]

        train, test = (tuple(replace(row, cells=cut(row.cells)) for row in rows) for rows in (self.train, self.test))
        class_index = self.class_index - (at < self.class_index)
        return replace(self, declarations=cut(self.declarations), class_index=class_index, train=train, test=test)

    def _text(self, rows):
        zeros = [_omitted_cell(declaration) for declaration in self.declarations]
        lines = ["@relation synthetic", *(f"@attribute {declaration}" for declaration in self.declarations), "@data"]
        for row in rows:
            line = ",".join(row.cells)
            if row.is_sparse:
                line = "{" + ",".join(f"{at} {cell}" for at, cell in enumerate(row.cells) if cell != zeros[at]) + "}"
            lines.append(line if row.weight == "1" else f"{line},{{{row.weight}}}")
        return "\n".join(lines) + "\n"


def _omitted_cell(declaration):
    """The cell that a sparse row leaves out."""
    kind = declaration.split(" ", 1)[1]
    return kind[1:].split(",")[0].rstrip("}") if kind.startswith("{") else "0"


@dataclass(frozen=True)
class Needs:
    """What a scheme asks of its data. The last four are for learners that refuse anything else."""

    task: str
    has_text: bool = False
    kinds: tuple[str, ...] = ("numeric", "numeric", "numeric", "nominal", "nominal", "date")
    is_complete: bool = False
    is_positive: bool = False
    has_two_classes: bool = False


def drawn_table(random, needs):
    train_size = random.choice([2, 4, 7, 12, 20, 20, 30, 30, 40, 40, 60, 90])
    classes = 2 if needs.has_two_classes else random.choice([2, 2, 3, 3, 4, 6])
    truth = [random.randrange(classes) for _ in range(train_size + 24)]
    kinds = random.choices(needs.kinds, k=random.choice([0, *[1, 2, 3, 3, 4, 5, 7] * 8]))
    kinds += ["string"] * random.choice([1, 1, 2]) * needs.has_text
    random.shuffle(kinds)
    columns = [_COLUMNS[kind](random, truth, needs) for kind in kinds]
    columns = [(f"x{at} {kind}", cells) for at, (kind, cells) in enumerate(columns)]
    if not needs.is_complete:
        columns = _with_missing_cells(random, columns, train_size)
        columns = _with_attribute_weights(random, columns) if random.random() < 0.03 else columns
    class_index = random.choice([len(columns), random.randint(0, len(columns))])
    columns.insert(class_index, _class_column(random, truth, classes, needs))

    share_sparse = random.choice([0] * 8 + [1, 1, 0.5])
    weights = ["1"] * len(truth) if needs.is_complete else _weights(random, len(truth))
    cells = zip(*(cells for _, cells in columns), strict=True)
    rows = [Row(own, weight, random.random() < share_sparse) for own, weight in zip(cells, weights, strict=True)]
    train = rows[:train_size]
    return Table(
        tuple(declaration for declaration, _ in columns),
        class_index,
        tuple(train),
        tuple(rows[train_size:] + random.sample(train, min(train_size, 12))),
        random.choice(("UTC", *ZONES)) if "date" in kinds else "UTC",
        random.choice(MANY_ROWS) if random.random() < 0.004 else 0,
    )


def _signal(random, truth):
    """Numbers of about 1, which tell more or less of the class. One of the last rows is far out."""
    slope = random.choice([0, 0.5, 1, 3])
    values = [random.gauss(slope * label, 1) for label in truth]
    values[-24] *= random.choice([1, 1, 30])
    return values


def _numbers(random, truth, needs):
    scale = 10.0 ** random.randint(-9, 19)
    usual = [lambda x: round(x), lambda x: round(x, 1), lambda x: round(10 * x + 50, 2), lambda x: max(round(x), 0)]
    odd = [
        lambda x: x,
        lambda x: x * scale,
        lambda x: round(x, 1) * 1e-9,
        lambda x: round(x) * 1e-6,
        lambda x: 1 + round(3 * x) * 3e-7,
        lambda x: 1 + round(2 * x) * 2**-52,
        lambda x: int(1.2e18 + 1e17 * x),
        lambda x: int(9e16) + round(x * 100) * 16,
        lambda x: 7,
    ]
    spelt = random.choice(usual if random.random() < 0.55 else odd)
    values = [spelt(value) for value in _signal(random, truth)]
    return "numeric", [repr(abs(value) if needs.is_positive else value) for value in values]


def _labels(random, truth, needs):
    if not needs.is_complete and random.random() < 0.01:
        return "{}", ["?"] * len(truth)
    count = random.choice([1, 2, 2, 2, 3, 3, 4, 6, 9])
    labels = random.sample(_ODD_LABELS, count) if random.random() < 0.1 else [f"v{at}" for at in range(count)]
    used = random.sample(labels, random.choice([count, count, random.randint(1, count)]))
    noise = random.choice([0.2, 0.5, 1])
    cells = [random.choice(used) if random.random() < noise else used[label % len(used)] for label in truth]
    cells[-20] = random.choice(labels)
    return "{" + ",".join(labels) + "}", cells


def _dates(random, truth, needs):
    """Around a change of the clocks, but at hours that exist in every zone."""
    pattern, spelling = random.choice(list(_DATE_PATTERNS.items()))
    start, days = datetime(random.choice([1965, 2020, 2020, 2041]), 3, 20, 12), random.choice([1, 5, 200])
    moments = (start + timedelta(round(days * x), minutes=random.randrange(300)) for x in _signal(random, truth))
    return f"date '{pattern}'", [f"'{moment.strftime(spelling)}'" for moment in moments]


def _texts(random, truth, needs):
    def text(label):
        words = random.choices(_WORDS + _WORDS[2 * label : 2 * label + 2] * 3, k=random.choice([0, 1, 3, 6, 12]))
        return "'" + "".join(word + random.choice([" ", " ", ", ", "\\n"]) for word in words) + "'"

    return "string", [text(label) for label in truth]


_COLUMNS = {"numeric": _numbers, "nominal": _labels, "date": _dates, "string": _texts}


def _class_column(random, truth, classes, needs):
    if needs.task == "regression":
        kind, cells = _numbers(random, truth, needs)
    else:
        empty = 0 if needs.has_two_classes else random.choice([0, 0, 0, 1, 2])
        labels = [f"c{at}" for at in range(classes + empty)]
        kind, used = "{" + ",".join(labels) + "}", random.sample(labels, classes)
        cells = [used[label] for label in truth]
    share = 0 if needs.is_complete else random.choice([0] * 5 + [0.15])
    return f"y {kind}", ["?" if random.random() < share else cell for cell in cells]


def _with_missing_cells(random, columns, train_size):
    in_training, in_test = random.choice([0, 0, 0.05, 0.3]), random.choice([0, 0.1, 0.3])
    share_empty, found = random.choice([0, 0, 0, 0.05, 0.3]), []
    for declaration, cells in columns:
        own = 1 if random.random() < share_empty else in_training
        shares = [own] * train_size + [in_test] * (len(cells) - train_size)
        found.append((declaration, ["?" if random.random() < p else c for c, p in zip(cells, shares, strict=True)]))
    return found


def _with_attribute_weights(random, columns):
    return [(f"{declaration} {{{random.choice([0.5, 1, 2])}}}", cells) for declaration, cells in columns]


def _weights(random, count):
    whole, fractional = ["1", "2", "3"], ["0.3", "1", "2.5", "0.01"]
    choices = random.choice([["1"]] * 7 + [whole, fractional, ["0", *whole], ["0", "0", *fractional], ["0.5"]])
    return random.choices(choices, k=count)
