"""Learning a site's positions with no teacher: the surest page of a sample stands in for an example."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from ontocrawl.extraction.records.model import Candidate, Reading
from ontocrawl.extraction.templates.comparison import as_text, likeness
from ontocrawl.extraction.templates.induction import Learner
from ontocrawl.extraction.templates.outline import Outline
from ontocrawl.extraction.templates.peers import Peer, alike
from ontocrawl.extraction.templates.positions import LIKELY, SURE
from ontocrawl.extraction.templates.template import TemplatePosition, path_shape, text_hash
from ontocrawl.extraction.templates.wrapper import Wrapper
from ontocrawl.extraction.values import Readers, ValueReader
from ontocrawl.ontology.shape import Field
from ontocrawl.text.tokens import words

_SOURCES = 2
_AGREES = 0.9
_FURNITURE_PAGES, _FURNITURE_SHARE = 3, 0.8


def learn_positions(sample: Sequence[Reading], wanted: Collection[str], readers: Readers) -> Iterator[TemplatePosition]:
    """For each of the fields with these keys. The readings are of one class, and each has a record of its own."""
    shape, paths = sample[0].shape, tuple(sorted({path_shape(each.page.url) for each in sample}))
    chosen = [each.regions[0].chosen for each in sample]
    peers = [
        Peer(
            Outline(reading.page, reading.layout, reading.locale), {f: (c.values, c.confidence) for f, c in own.items()}
        )
        for reading, own in zip(sample, chosen, strict=True)
    ]
    for field in (field for field in shape.fields if field.key in wanted):
        furniture = _furniture(sample, field)
        sure = {
            at: each
            for at, own in enumerate(chosen)
            if (each := own.get(field)) and each.confidence >= SURE and text_hash(each.text) not in furniture
        }
        wrapper, found = _best_wrapper(peers, sure, readers[field])
        weak = [at for at, own in enumerate(chosen) if _is_weak(own.get(field), furniture)]
        # A value that the weak pages simply lack is not worth a second look at all the others that lack it.
        fills = not weak or any(at in found or _is_among(chosen[at].get(field), furniture) for at in weak)
        if wrapper.locators or furniture:
            yield TemplatePosition(shape.key, field.key, wrapper.to_json(), furniture, fills, paths)


def _best_wrapper(peers: Sequence[Peer], sure: dict[int, Candidate], reader: ValueReader) -> tuple[Wrapper, set[int]]:
    """The one that agrees most with what the pages were thought to have, and the pages on which it finds a value."""
    best: tuple[float, Wrapper, set[int]] = 0.0, Wrapper(), set()
    if len(sure) < min(2, len(peers) / 2):
        return best[1:]
    for at in sorted(sure, key=lambda at: -round(sure[at].confidence, 2))[:_SOURCES]:
        source, outline = sure[at], peers[at].outline
        learner = Learner(outline, alike(outline, [*peers[:at], *peers[at + 1 :]]))
        locators = learner.locators(reader, source.values, [*map(as_text, source.values)], only=source)[:1]
        found = {
            n: own for each in locators for n, peer in enumerate(peers) if (own := each.read(peer.outline, reader))
        }
        believed = ((found[n], peers[n].values[reader.field]) for n in found if reader.field in peers[n].values)
        support = sum(
            weight if likeness(own.values, values) > _AGREES else -weight for own, (values, weight) in believed
        )
        if support > best[0] and at in found:
            best = support, Wrapper(locators, learner.landmarks(found[at].span)), set(found)
        if len(found) == len(peers) and support > len(sure) * SURE:
            break
    return best[1:]


def _furniture(sample: Sequence[Reading], field: Field) -> tuple[str, ...]:
    """The texts that nearly every page offers for a field, though they cannot be its value.

    That a value never varies says nothing against it: a shop may have one price, or one publisher. So a text counts
    only if most pages prefer another to it, or if it is a name that the pages' addresses do not bear out.
    """
    mains = [each.regions[0] for each in sample]
    offered = Counter(text for main in mains for text in {text_hash(each.text) for each in main.of(field)})
    winners = [(reading, each) for reading in sample if (each := reading.regions[0].chosen.get(field))]
    least = max(_FURNITURE_PAGES, _FURNITURE_SHARE * len(sample))

    def is_furniture(text: str) -> bool:
        others = {each.key for _, each in winners if text_hash(each.text) != text}
        if 2 * len(others) > len(sample):
            return True
        own = [(reading, each) for reading, each in winners if text_hash(each.text) == text]
        return (
            field is sample[0].shape.name_field and len(own) >= least and not any(_is_borne_out(*each) for each in own)
        )

    return tuple(sorted(text for text, count in offered.items() if count >= least and is_furniture(text)))


def _is_borne_out(reading: Reading, name: Candidate) -> bool:
    """Whether markup or the address has the name, as it does for the editions or variants of one thing."""
    own, path = set(words(name.text)), set(words(reading.page.url.split("/", 3)[-1]))
    return "markup:typed" in name.features or 2 * len(own & path) > len(own)


def _is_among(candidate: Candidate | None, furniture: Collection[str]) -> bool:
    return bool(candidate and text_hash(candidate.text) in furniture)


def _is_weak(candidate: Candidate | None, furniture: Collection[str]) -> bool:
    return not candidate or candidate.confidence < LIKELY or _is_among(candidate, furniture)
