"""A small web about birds, and an ontology that knows little of them."""

from itertools import cycle

ONTOLOGY = """@prefix : <http://example.org/birds#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<http://example.org/birds> a owl:Ontology .
:Bird a owl:Class ; rdfs:label "bird"@en .
:BirdOfPrey a owl:Class ; rdfs:subClassOf :Bird ; rdfs:label "bird of prey"@en .
:Seabird a owl:Class ; rdfs:subClassOf :Bird ; rdfs:label "seabird"@en .
"""
PLACES = ["marsh", "valley", "forest", "island", "meadow", "river", "desert", "hill", "coast", "moor", "lake", "heath"]


def bird_page(number, place):
    return f"""<html lang="en"><title>Birds of the {place}</title><h1>Birds of the {place}</h1><p>Share this page</p>
    <p>In survey {number} the {place} had many birds. The owl is a bird of prey, and owls hunt at night. An owl sat by
    the barn owl, and barn owls were seen by the owls. Seabirds such as mollyhawks, and the prion, visit the {place}.
    A mollyhawk is rare. The bird builds a nest, and nests of the barn owl hide from birds of prey. The town is near.
    A seafowl, like any seabird or bird, has a nest. Seafowl were counted in the town.</p>"""


def other_page(number, place):
    return f"""<html lang="en"><title>Roads of the {place}</title><p>Share this page</p>
    <p>Report {number}: the road through the {place} leads to a town. The town has a market, and the town grew.</p>"""


def pages(count):
    """Half of them are about birds."""
    makers = zip(range(count), cycle([bird_page, other_page]), cycle(place for place in PLACES for _ in range(2)))
    return {f"{number}.html": make(number, place) for number, make, place in makers}


def save(folder):
    (folder / "pages").mkdir()
    for name, html in pages(24).items():
        (folder / "pages" / name).write_text(html)
    (folder / "birds.ttl").write_text(ONTOLOGY)
