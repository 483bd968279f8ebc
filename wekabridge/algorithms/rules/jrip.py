"""JRip, which is Cohen's RIPPER."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject, items_of
from wekabridge.models.condition import Condition
from wekabridge.models.rule_list import RuleList


def read(saved: JavaObject, header: Header) -> RuleList:
    conditions = tuple(tuple(map(_condition, items_of(rule.m_Antds))) for rule in items_of(saved.m_Ruleset))
    answers = np.array(items_of(saved.m_Distributions), float).reshape(-1, len(header.labels))
    coverage = [figures[0] for group in items_of(saved.m_RulesetStats) for figures in items_of(group.m_SimpleStats)]
    counts = answers * np.array(coverage)[:, None]
    return RuleList(header, "JRip", conditions, answers, np.zeros(len(header.labels)), counts)


def _condition(saved: JavaObject) -> Condition:
    if "splitPoint" in saved.fields:
        return Condition(saved.att.m_Index, ">=" if saved.value else "<=", saved.splitPoint)
    return Condition(saved.att.m_Index, "in", (int(saved.value),))


ALGORITHM = Algorithm(
    "weka.classifiers.rules.JRip",
    "RIPPER rule list",
    read=read,
    lends_answers=True,
    reference="Cohen, W. W. (1995). Fast effective rule induction. Twelfth International Conference on Machine "
    "Learning, 115-123.",
    unpruned="-P",
    slowness=1,
)
