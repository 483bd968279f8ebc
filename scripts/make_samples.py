"""Write the synthetic files in arff_samples/. No row describes a real person or thing."""

import random
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "arff_samples"
GRADES = {"excellent": 90, "very-good": 75, "good": 60, "fair": 40, "fail": 0}


def write(name: str, about: str, attributes: dict[str, list[str] | None], rows: list[list[object]]) -> None:
    lines = [f"% Synthetic data, made by scripts/make_samples.py: {about}", f"@relation {name}", ""]
    for attribute, labels in attributes.items():
        lines.append(f"@attribute {attribute} " + ("{" + ",".join(labels) + "}" if labels else "numeric"))
    lines += ["", "@data", *(",".join(map(str, row)) for row in rows), ""]
    (FOLDER / f"{name}.arff").write_bytes("\n".join(lines).encode())


def students() -> None:
    draw = random.Random(2015)
    # Each label, with what it adds to the final mark.
    effects = {
        "parent_education": {"school": -3, "college": 0, "university": 4},
        "commute": {"short": 1, "medium": 0, "long": -3},
        "tutoring": {"no": 0, "yes": 3},
        "stream": {"science": 0, "arts": 0, "commerce": 0},
    }
    rows = []
    for _ in range(400):
        ability = draw.gauss(0, 1)
        labels = [draw.choice(list(effect)) for effect in effects.values()]
        attendance = round(min(100, max(30, draw.gauss(82 + 5 * ability, 11))))
        hours = round(max(0, draw.gauss(9 + 1.5 * ability, 4)), 1)
        previous = round(min(100, max(10, draw.gauss(66 + 12 * ability, 4))))
        mark = 63 + 11 * ability + 0.4 * hours - 14 * (attendance < 65) + draw.gauss(0, 3)
        mark += sum(effect[label] for effect, label in zip(effects.values(), labels, strict=True))
        grade = next(name for name, least in GRADES.items() if max(mark, 0) >= least)
        rows.append([previous, attendance, "?" if draw.random() < 0.1 else hours, *labels, grade])
    attributes = dict.fromkeys(["previous_mark", "attendance", "study_hours"])
    attributes |= {name: list(effect) for name, effect in effects.items()} | {"grade": list(GRADES)}
    write("students", "five skewed grades.", attributes, rows)


def loans() -> None:
    draw = random.Random(7)
    purposes = {"car": 0.0, "business": 1.2, "repairs": -0.8, "study": 0.9, "travel": -0.6}
    rows = []
    for _ in range(600):
        income, debt = round(draw.lognormvariate(3.6, 0.4), 1), round(draw.uniform(0, 0.8), 2)
        years, purpose, home = draw.randrange(25), draw.choice(list(purposes)), draw.choice(["rent", "own"])
        risk = 5 * (debt - 0.5) - (income - 38) / 25 + purposes[purpose] + 0.5 * (home == "rent") + draw.gauss(0, 1)
        stated = "?" if draw.random() < 0.15 else income
        rows.append([stated, debt, years, purpose, home, "late" if risk > 0.3 else "repaid"])
    attributes = dict.fromkeys(["income", "debt_ratio", "years_employed"])
    attributes |= {"purpose": list(purposes), "home": ["rent", "own"], "outcome": ["repaid", "late"]}
    write("loans", "two noisy classes, with missing values.", attributes, rows)


def kilns() -> None:
    draw = random.Random(3)
    attributes = {
        "clay": ["stoneware", "porcelain", "earthenware"],
        "heat": ["low", "medium", "high"],
        "cooling": ["slow", "fast"],
        "glaze": ["ash", "tin", "salt", "none"],
    }
    rows = []
    for _ in range(60):
        clay, heat, cooling, glaze = (draw.choice(labels) for labels in attributes.values())
        cracks = (clay == "porcelain" and cooling == "fast") or (clay == "earthenware" and heat != "low")
        rows.append([clay, heat, cooling, glaze, "cracked" if cracks != (draw.random() < 0.1) else "whole"])
    write("kilns", "labels only, as Id3 needs.", {**attributes, "result": ["whole", "cracked"]}, rows)


if __name__ == "__main__":
    students()
    loans()
    kilns()
