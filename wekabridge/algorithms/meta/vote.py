"""Vote: several learners, combined by a fixed rule."""

from wekabridge.algorithms.algorithm import BOTH, Algorithm, NotModelled
from wekabridge.algorithms.registry import model_of
from wekabridge.data.header import Header
from wekabridge.legacy.saved_model import objects_in
from wekabridge.legacy.serialised import JavaObject, items_of
from wekabridge.models.ensemble import CombinationRule, Ensemble
from wekabridge.models.model import Model

_RULES: dict[int, CombinationRule] = {1: "mean", 2: "product", 4: "least", 5: "most", 6: "median"}


def read(saved: JavaObject, header: Header) -> Model:
    if saved.m_CombinationRule not in _RULES:
        raise NotModelled("Vote -R MAJ runs only in Java, since it may break a tie at random.")
    members = [*saved.m_Classifiers, *items_of(saved.get("m_preBuiltClassifiers"))]
    rule = _RULES[saved.m_CombinationRule]
    if rule in ("product", "least") and header.task == "classification" and any(map(_may_abstain, members)):
        raise NotModelled("Vote -R PROD or MIN runs only in Java where a member may leave a row unclassified.")
    models = tuple(model_of(member, header) for member in members)
    if "m_preBuiltClassifiers" in saved.fields:  # from WEKA 3.7 on
        return Ensemble(header, models, rule, is_normalised_twice=True)
    needed = 1 if rule in ("least", "most") else len(models)
    return Ensemble(header, models, rule, divisor=len(models) if rule == "mean" else 1.0, needed=needed)


def _may_abstain(member: JavaObject) -> bool:
    parts = objects_in(member)
    return any(part.short_name in ("Id3", "Vote") or part.get("m_AllowUnclassifiedInstances") for part in parts)


ALGORITHM = Algorithm("weka.classifiers.meta.Vote", "Several learners, combined by a rule", BOTH, read=read)
