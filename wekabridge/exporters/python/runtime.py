"""The functions that exported files are made of, on the standard library alone. A file gets only those it uses."""

import json  # noqa: F401  (large tables are JSON)
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, timedelta, timezone
from functools import partial, reduce  # noqa: F401  (partial binds a function to its numbers)
from math import copysign, exp, inf, isnan, log, nan, sqrt
from operator import add, mul
from typing import Any
from zoneinfo import ZoneInfo

Part = Callable[[list], list]  # from a row's cells to a model's answer, or to the cells that a filter gives


class Sparse(list):
    """Cells that WEKA holds as a sparse row, without their zeros."""


def encoded(row: Mapping, attributes: list) -> list:
    """Return each cell as a number, a label's position or a text. NaN is a missing value."""
    cells: list = []
    for name, kind, labels, unknown, zone in attributes:
        if kind != "unused" and name not in row:
            raise KeyError(f"The row lacks {name!r}. Give None if its value is missing.")
        value = None if kind == "unused" else row[name]
        if value is None or (isinstance(value, float) and isnan(value)):
            cells.append(nan)
        elif kind == "nominal":
            cells.append(position_of(value, labels, unknown))
        else:
            cells.append(str(value) if kind == "string" else number_of(value, name, zone))
    return cells


def position_of(value: Any, labels: dict, unknown: float) -> float:
    """Return a label's position. A value that is no text has several spellings, such as 1 and 1.0, or True and TRUE."""
    text = str(value)
    spellings = [text] if isinstance(value, str) else [text, text.upper(), text.lower(), text + ".0"]
    if isinstance(value, float) and text.endswith(".0"):
        spellings.append(text[:-2])
    return next((labels[spelling] for spelling in spellings if spelling in labels), unknown)


def number_of(value: Any, name: str, zone: Any) -> float:
    """Return a number, or a date's milliseconds since 1970. A date with no time zone has that of the training data."""
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)
        usual = ZoneInfo(zone) if isinstance(zone, str) else timezone(timedelta(minutes=zone))
        return float(round((moment if moment.tzinfo else moment.replace(tzinfo=usual, fold=1)).timestamp() * 1000))
    try:
        return nan if isinstance(value, str) and value.strip() in ("", "?") else float(value)
    except (TypeError, ValueError):
        raise ValueError(f"{name!r} must be a number or None, not {value!r}.") from None


def total(numbers: Iterable) -> float:
    """Return the sum from first to last, as WEKA takes it. The last bit can decide a tie."""
    result = 0.0
    for number in numbers:
        result += number
    return result


def dot(cells: list, weights: list) -> float:
    return total(cell * weights[at] for at, cell in enumerate(cells) if weights[at])


def added(sums: list, answer: list, factor: float = 1.0) -> list:
    return [value + factor * answer[at] for at, value in enumerate(sums)]


def normalised(numbers: list) -> list:
    whole = total(numbers)
    return list(numbers) if whole <= 0 else [number / whole for number in numbers]


def softmax(scores: list, priors: Any = ()) -> list:
    top = max(scores)
    return normalised([exp(score - top) * (priors[at] if priors else 1.0) for at, score in enumerate(scores)])


def one_hot(position: int, size: int) -> list:
    return [float(at == position) for at in range(size)]


def meets(cell: float, test: str, value: Any) -> bool:
    if test == "in":
        return cell in value
    if test == "<=":
        return cell <= value
    if test == ">":
        return cell > value
    if test == "<":
        return cell < value
    return test == ">=" and cell >= value  # no known value meets the test "missing"


def tree(cells: list, nodes: list, size: int, scales_leaves: bool, models: list) -> list:
    """Return a tree's answer. The root is node 0, and a node is one of these.

    ["leaf", [[class, probability], ...]], where a number counts as class 0
    ["model", its place in `models`]
    [test, attribute, value, first child, each child's share of a row that lacks the attribute]
    """
    waiting, reached, answers = [(0, 1.0)], [], {}
    while waiting:
        at, scale = waiting.pop()
        node = nodes[at]
        while len(node) > 2 and not isnan(cells[node[1]]):
            test, attribute, value, first, _ = node
            if test == "each":
                node = nodes[first + int(cells[attribute])]
            else:
                node = nodes[first if meets(cells[attribute], test, value) else first + 1]
        if len(node) > 2:  # a test of a value that the row lacks
            children = [(child, share) for child, share in enumerate(node[4], node[3]) if share]
            waiting += [(child, share * scale if scales_leaves else 1.0) for child, share in children]
            reached.append((at, children))
        elif node[0] == "model":
            answers[at] = [value * scale for value in models[node[1]](cells)]
        else:
            answers[at] = [0.0] * size
            for label, value in node[1]:
                answers[at][label] = value * scale
    for at, children in reversed(reached):
        answers[at] = [0.0] * size
        for child, share in children:
            answers[at] = added(answers[at], answers.pop(child), 1.0 if scales_leaves else share)
    return answers[0]


def if_complete(cells: list, model: Part, class_index: int, size: int) -> list:
    """Leave a row unclassified if it lacks any value, where WEKA's Id3 would refuse it."""
    is_complete = not any(isnan(cell) for at, cell in enumerate(cells) if at != class_index)
    return model(cells) if is_complete else [0.0] * size


def rule_list(cells: list, rules: list, default: list, negligible: float) -> list:
    """Answer by the first rule that is met. A condition is [attribute, test, value, share of a missing value]."""
    left, sums = 1.0, [0.0] * len(default)
    for conditions, answer in rules:
        met = 1.0
        for attribute, test, value, share in conditions:
            met *= share if isnan(cells[attribute]) else meets(cells[attribute], test, value)
            if met <= negligible:
                break
        else:
            sums = added(sums, [met * value for value in answer], left)
            left *= 1 - met
            if left <= negligible:
                return sums
    return added(sums, default, left)


def linear(cells: list, weights: list, starts: list, ends: list, link: str, if_missing: Any, priors: list) -> list:
    """Apply a link to scores. A row of `weights` is [attribute, its weight in each], added between start and end."""
    scores = starts
    for attribute, of_attribute in weights:
        if not isnan(cells[attribute]):
            scores = added(scores, of_attribute, cells[attribute])
    scores = added(scores, ends)
    if if_missing is not None and any(isnan(cells[attribute]) for attribute, _ in weights):
        scores = [if_missing] * len(scores)
    if link == "identity":
        return scores
    if any(map(isnan, scores)):
        return [0.0] * len(scores)
    if link == "odds":  # a larger power would overflow
        return [1 / total(exp(min(other - score, 700)) for other in scores) for score in scores]
    return softmax(scores, priors) if link == "softmax" else one_hot(scores.index(max(scores)), len(scores))


def naive_bayes(cells: list, priors: list, factors: list) -> list:
    """Multiply the priors by each factor, which is [attribute, power, function].

    As in WEKA, no factor is below 1e-75, and small products are scaled up.
    """
    products = priors
    for attribute, power, likelihoods in factors:
        if not isnan(cells[attribute]):
            by_class = likelihoods(cells[attribute])
            products = [product * max(1e-75, by_class[at] ** power) for at, product in enumerate(products)]
            if max(products) < 1e-75:
                products = [product * 1e75 for product in products]
    return normalised(products)


def counted(cell: float, table: list, cuts: Any) -> list:
    return table[int(cell) if cuts is None else bisect_left(cuts, cell)]


# Moshier's rational approximations (1989), which WEKA uses. A more exact function would give other digits.
# Each is a numerator and a denominator, from the highest power down.
# fmt: off
ERF_BELOW_1 = (
    (9.604973739870516, 90.02601972038427, 2232.005345946843, 7003.325141128051, 55592.30130103949),
    (1.0, 33.56171416475031, 521.3579497801527, 4594.323829709801, 22629.000061389095, 49267.39426086359),
)
ERFC_BELOW_8 = (
    (2.461969814735305e-10, 0.5641895648310689, 7.463210564422699, 48.63719709856814, 196.5208329560771,
     526.4451949954773, 934.5285271719576, 1027.5518868951572, 557.5353353693994),
    (1.0, 13.228195115474499, 86.70721408859897, 354.9377788878199, 975.7085017432055, 1823.9091668790973,
     2246.3376081871097, 1656.6630919416134, 557.5353408177277),
)
ERFC_FROM_8 = (
    (0.5641895835477551, 1.275366707599781, 5.019050422511805, 6.160210979930536, 7.4097426995044895,
     2.9788666537210022),
    (1.0, 2.2605286322011726, 9.396035249380015, 12.048953980809666, 17.08144507475659, 9.608968090632859,
     3.369076451000815),
)
# fmt: on
FARTHEST = 30.0  # beyond this, erfc is less than the least double


def times_ratio(factor: Any, x: Any, polynomials: tuple) -> Any:
    """Return the factor times one polynomial in x, over another."""
    above, below = (reduce(lambda value, next_one: x * value + next_one, coefficients) for coefficients in polynomials)
    return factor * above / below


def cumulative(z: float) -> float:
    """Return the standard normal distribution function."""
    x = z * sqrt(0.5)
    if abs(x) < 1:
        return 0.5 + 0.5 * times_ratio(x, x * x, ERF_BELOW_1)
    x = min(abs(x), FARTHEST)
    tail = 0.5 * times_ratio(exp(-x * x), x, ERFC_BELOW_8 if x < 8 else ERFC_FROM_8)
    return 1 - tail if z > 0 else tail


def mass(distance: float, width: float, deviation: float) -> float:
    """Return the probability of an interval under a normal distribution."""
    return cumulative((distance + width / 2) / deviation) - cumulative((distance - width / 2) / deviation)


def normal(cell: float, precision: float, means: list, deviations: list, divisor: float) -> list:
    rounded = round(cell / precision, 0) * precision
    return [mass(rounded - mean, precision, deviations[at]) / divisor for at, mean in enumerate(means)]


def kernel_density(
    cell: float, precision: float, classes: list, is_rounded: bool, divisor: float, tolerance: float
) -> list:
    """Return each class's density. As in WEKA, its sum goes up and then down, until the rest can add little."""
    cell = round(cell / precision, 0) * precision if is_rounded else cell
    densities = []
    for centres, weights, whole, deviation in classes:
        start, result, visited = bisect_left(centres, cell), 0.0, 0.0
        for places in (range(start, len(centres)), range(start - 1, -1, -1)):
            for at in places:
                probability = mass(centres[at] - cell, precision, deviation)
                result, visited = result + probability * weights[at], visited + weights[at]
                if probability * (whole - visited) < result * tolerance:
                    break
        densities.append(result / (whole * divisor) if centres else mass(cell, precision, deviation))
    return densities


def bayes_network(cells: list, priors: list, tables: list) -> list:
    """Return class probabilities. A table is [attributes, probabilities by the labels of each and then by class]."""
    scores = [0.0] * len(priors)
    for attributes, entry in [[[], priors], *tables]:
        for attribute in attributes:
            entry = entry[int(cells[attribute])]
        scores = added(scores, [log(probability) if probability else -inf for probability in entry])
    return softmax(scores) if max(scores) > -inf else [0.0] * len(scores)


def power(base: float, exponent: float) -> float:
    if base < 0 and exponent % 1:
        return nan
    return base * base if exponent == 2 else base**exponent


def kernel_features(cells: list, function: str, vectors: list, exponents: list, offset: float, gamma: float) -> list:
    """Return a feature for each vector: [its squared length, its cells]. Exponents go before and after normalising."""
    before, after = exponents
    square, features = total(cell * cell for cell in cells if not isnan(cell)), []
    for vector_square, vector in vectors:
        product = dot(cells, vector)
        if function == "rbf":
            exponent = gamma * (2 * product - square - vector_square)  # above 0 only by rounding
            features.append(inf if exponent > 709.78 else exp(exponent))
        elif function == "polynomial":
            features.append(power(product + offset, after))
        else:
            divisor = sqrt(power(square + offset, before) * power(vector_square + offset, before))
            features.append(power(power(product + offset, before) / (divisor or inf), after))
    return features


def machine_outputs(cells: list, machines: list) -> list:
    """Return each machine's sum. A machine is [its start, the positions of its cells, their factors, its end]."""
    return [
        total([start, *(cells[at] * factors[term] for term, at in enumerate(positions)), end])
        for start, positions, factors, end in machines
    ]


def pairwise_votes(outputs: list, pairs: list, size: int) -> list:
    winners = [second if outputs[at] > 0 else first for at, (first, second) in enumerate(pairs)]
    return normalised([float(winners.count(label)) for label in range(size)])


def coupled(outputs: list, pairs: list, size: int, calibration: list, sizes: list, tolerance: float) -> list:
    """Turn each machine's output into a probability, and join those by Hastie and Tibshirani's pairwise coupling."""
    scores = [(mean if isnan(outputs[at]) else outputs[at]) * a + b for at, (a, b, mean) in enumerate(calibration)]
    chances = [1 / (1 + exp(min(-score, 709))) for score in scores]
    if size == 2:
        return [chances[0], 1 - chances[0]]

    def wins(shares: list) -> list:
        sums = [0.0] * size
        for at, (first, second) in enumerate(pairs):
            sums[first] += sizes[at] * shares[at]
            sums[second] += sizes[at] * (1 - shares[at])
        return sums

    observed, answer, is_moving = wins(chances), [1 / size] * size, True
    while is_moving:
        implied = wins([answer[first] / (answer[first] + answer[second] or 1) for first, second in pairs])
        after = [before * (observed[at] / (implied[at] or inf)) for at, before in enumerate(answer)]
        is_moving = any(
            abs(after[at] - old) > tolerance or (after[at] == 0 and old > 0) for at, old in enumerate(answer)
        )
        answer = normalised(after)
    return answer


def neighbours(
    cells: list, ranges: list, training: list, k: int, is_scaled: bool, skips_after: float, vote: Callable
) -> list:
    """Let the nearest rows vote. A range is [attribute, is nominal, low, high], and a row is [target, weight, cells].

    As in WEKA, a row that lies outside a range widens it, for itself and for all later rows. But the zeros at the
    end of a sparse row do not, if they come after the position `skips_after`.
    """
    last = max([skips_after, *(at for at, cell in enumerate(cells) if cell)]) if isinstance(cells, Sparse) else inf
    squares = [0.0] * len(training)
    for column, entry in enumerate(ranges):
        attribute, is_nominal, low, high = entry
        cell, others = cells[attribute], [row[2][column] for row in training]
        if is_nominal:
            squares = added(squares, [cell != other for other in others])
            continue
        if attribute <= last:
            low, high = min(low, cell), max(high, cell)  # in this order, NaN changes neither
            entry[2:] = low, high
        if is_scaled:
            shift, width = (low, high - low) if high > low else (0.0, inf)
            cell, others, low, high = (cell - shift) / width, [(other - shift) / width for other in others], 0.0, 1.0
        for at, other in enumerate(others):
            difference = cell - other
            if isnan(difference):
                known = other if isnan(cell) else cell
                difference = high - low if isnan(known) else max(high - known, known - low)
            squares[at] += difference * difference
    order = sorted(range(len(training)), key=squares.__getitem__)
    farthest = squares[order[:k][-1]]
    return vote([(*training[at][:2], squares[at]) for at in order if squares[at] <= farthest])


def neighbours_vote(nearest: list, weighting: str, attribute_count: float, size: int, starts: list) -> list:
    """Return the shares of `size` classes, or a mean if that is 0. `starts` begin each class's votes and the total."""
    sums, whole = [starts[0]] * max(size, 1), starts[1]
    for target, weight, square in nearest:
        distance = sqrt(sqrt(square) * sqrt(square) / attribute_count)
        weight *= {"equal": 1.0, "inverse": 1 / (distance + 0.001), "similarity": 1 - distance}[weighting]
        if size:
            sums[int(target)] += weight
        else:
            sums[0] += target * weight
        whole += weight
    return [value / whole for value in sums] if whole > 0 else sums


def network(cells: list, layers: list, saturation: float, fallback: Any) -> list:
    """Pass the cells through the layers, each of which has [bias, weights] for each sigmoid unit.

    For a number there is no fallback, and the last layer is linear.
    """
    signals = [0.0 if isnan(cell) else cell for cell in cells]
    for layer in layers:
        sums = [total([bias, *map(mul, signals, weights)]) for bias, weights in layer]
        signals = [0.0 if value < -saturation else 1 / (1 + exp(-value)) for value in sums]
    if fallback is None:
        return sums
    return normalised(signals) if any(signals) else list(fallback)


def combined_probabilities(cells: list, members: list, rule: str, divisor: float, is_normalised_twice: bool) -> list:
    combine: Any = {"mean": add, "product": mul, "least": min, "most": max}[rule]
    result = members[0](cells)
    for member in members[1:]:
        result = list(map(combine, result, member(cells)))
    result = normalised([value / divisor for value in result])
    return normalised(result) if is_normalised_twice else result


def combined_numbers(cells: list, members: list, rule: str, needed: int) -> list:
    """Combine the members' numbers. The answer is missing if that of any of the first `needed` members is."""
    answers = [member(cells)[0] for member in members]
    numbers = [] if any(map(isnan, answers[:needed])) else [number for number in answers if not isnan(number)]
    if not numbers or rule == "mean":
        return [total(numbers) / (len(numbers) or nan)]
    return [sorted(numbers)[{"least": 0, "most": -1, "median": max(len(numbers) // 2 - 1, 0)}[rule]]]


def weighted_votes(cells: list, members: list, weights: list, start: list, margin: float) -> list:
    sums = list(start)
    for at, member in enumerate(members):
        answer, chosen = member(cells), 0
        for label, probability in enumerate(answer):
            if probability - answer[chosen] > margin:
                chosen = label
        sums[chosen] += weights[at]
    return softmax(sums)


def with_round(scores: list, numbers: list) -> list:
    """Add a round of LogitBoost, in which a class that has no number gets 0."""
    size = len(scores)
    numbers = numbers + [0.0] * (size - len(numbers))
    mean = total(numbers) / size
    return added(scores, [(number - mean) * (size - 1) / size for number in numbers])


def summed_scores(cells: list, members: list, weights: list, start: list, round_size: int) -> list:
    numbers, scores = [member(cells)[0] * weights[at] for at, member in enumerate(members)], start
    for first in range(0, len(numbers), round_size):
        scores = with_round(scores, numbers[first : first + round_size])
    return softmax(scores)


def boosted_lines(cells: list, rounds: list, size: int) -> list:
    """Add up the rounds of LogitBoost. A round has [attribute, slope, intercept] for each class."""
    scores = [0.0] * size
    for lines in rounds:
        scores = with_round(scores, [base + slope * cells[at] if slope else base for at, slope, base in lines])
    return softmax(scores)


def cheapest(cells: list, model: Part, costs: list) -> list:
    """Choose the class of least expected cost. `costs` has a row for each predicted class."""
    probabilities = model(cells)
    expected = [dot(probabilities, row) for row in costs]
    return one_hot(expected.index(min(expected)), len(costs))


def in_turn(cells: list, parts: list) -> list:
    """Pass the cells through the parts, each of which takes what the one before it gives."""
    for part in parts:
        cells = part(cells)
    return cells


def mapped(cells: list, columns: list) -> list:
    """Return a cell for each column: [its source attribute], or that with a function and its further arguments."""
    return type(cells)(change[0](cells[at], *change[1:]) if change else cells[at] for at, *change in columns)


def imputed(cell: float, value: float) -> float:
    return value if isnan(cell) else cell


def scaled(cell: float, shift: float, divisor: float, factor: float, offset: float) -> float:
    return (cell - shift) / divisor * factor + offset


def binned(cell: float, cuts: list) -> float:
    return nan if isnan(cell) else bisect_left(cuts, cell)


def recoded(cell: float, table: list) -> float:
    return nan if isnan(cell) else table[int(cell)]


def matched(cell: float, lows: list, highs: list, below_zero: float) -> float:
    """Return the position of the interval that a number lies in. As in WEKA, -0 is not 0."""
    cell = below_zero if cell == 0 and copysign(1, cell) < 0 else cell
    place = bisect_left(highs, cell)
    return place if place < len(lows) and lows[place] <= cell else nan


def entries_of(text: str, pattern: str, lengths: list, trimmed: str, is_lower_case: bool) -> list:
    """Return the words of a text, or its runs of neighbouring words."""
    words = re.findall(pattern, text)
    entries = [
        " ".join(words[at : at + size]).strip(trimmed) for size in lengths for at in range(len(words) - size + 1)
    ]
    return [entry.lower() for entry in entries] if is_lower_case else entries


def word_counts(
    cells: list,
    texts: list,
    kept: list,
    entries: Callable,
    words: list,
    is_counting: bool,
    is_logarithmic: bool,
    length: float,
) -> list:
    """Return the kept cells, and then a number for each [word, factor]."""
    counts = Counter(entry for at in texts if isinstance(cells[at], str) for entry in entries(cells[at]))
    values = []
    for word, factor in words:
        count = counts[word] if is_counting else min(counts[word], 1)
        values.append((log(count + 1) if is_logarithmic else count) * factor if count else 0.0)
    if length:
        norm = sqrt(total(value * value for value in values)) or nan
        values = [value * length / norm if words[at][0] in counts else 0.0 for at, value in enumerate(values)]
    return Sparse([cells[at] for at in kept] + values)
