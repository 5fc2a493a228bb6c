"""The word lists and numbers of `ontologies/weights/records.ttl`, which hold for every domain."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from ontocrawl.extraction.records.clues import Clue
from ontocrawl.memo import Memo
from ontocrawl.ontology import weights as tuning
from ontocrawl.ontology.domain import Domain, Phrase
from ontocrawl.ontology.names import OC as NAMESPACE
from ontocrawl.ontology.statements import Statements
from ontocrawl.rdf import OC

ROOM = 1_000_000
"""Sites repeat most of their text and nearly all their class names, so each memo keeps this many characters."""

_Rest = TypeVarTuple("_Rest")
_Result = TypeVar("_Result")


def text_memo(work: Callable[[str, *_Rest], _Result]) -> Memo[tuple[str, *_Rest], _Result]:
    """A memo of a function of a text and of further arguments, which must be small."""
    return Memo(lambda key: work(*key), ROOM, lambda key: len(key[0]))


class General:
    def __init__(self, domain: Domain) -> None:
        self._statements = Statements(domain)
        self.least_evidence = tuning.number(domain, OC.leastRecordScore)
        self.least_sign = tuning.number(domain, OC.leastSign)
        self.doubts = frozenset(filter(self._speaks_against, Clue))

    def phrases(self, name: str, predicate: str = "word") -> tuple[Phrase, ...]:
        """The list `oc:{name}Words`. To keep the file short, one literal holds many phrases, parted by commas."""
        lines = self._statements.phrases(f"{NAMESPACE}{name}Words", NAMESPACE + predicate)
        return tuple(Phrase(text.strip(), line.language) for line in lines for text in line.text.split(","))

    def texts(self, name: str, predicate: str = "word") -> list[str]:
        return [phrase.text for phrase in self.phrases(name, predicate)]

    def _speaks_against(self, clue: Clue) -> bool:
        return sum(self._statements.numbers([f"{NAMESPACE}{clue}Clue"], NAMESPACE + "weight")) < 0
