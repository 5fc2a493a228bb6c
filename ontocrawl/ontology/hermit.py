"""A full OWL 2 DL check with the HermiT reasoner, which owlready2 carries and Java runs."""

import io
import re
import shutil

from pyoxigraph import RdfFormat, serialize

from ontocrawl.errors import ServiceError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.findings import Finding, Severity
from ontocrawl.ontology.standalone import standalone

_IRI = "urn:ontocrawl:checked"
_OWLREADY = "http://www.lesfleursdunormal.fr/static/_downloads/owlready_ontology.owl"


def hermit_findings(domain: Domain) -> list[Finding]:
    """Whether the ontology contradicts itself, and else which classes can have no members."""
    if not shutil.which("java"):
        raise ServiceError(
            "--hermit needs Java, and there is no `java` on PATH. Install a runtime (on Debian or Ubuntu: "
            "`apt install default-jre-headless`), or leave out --hermit: nothing else needs it."
        )
    import owlready2

    # owlready2 would download any import, and import any Python module that its own annotations name.
    triples = (triple for triple in standalone(domain, _IRI) if _OWLREADY not in str(triple))
    source = io.BytesIO(serialize(triples, format=RdfFormat.N_TRIPLES) or b"")
    world = owlready2.World()
    try:
        world.get_ontology(_IRI).load(fileobj=source, format="ntriples")
        owlready2.sync_reasoner_hermit(world, debug=0, ignore_unsupported_datatypes=True)
        empty = sorted(each.iri for each in world.inconsistent_classes() if each is not owlready2.Nothing)
    except owlready2.OwlReadyInconsistentOntologyError:
        message = "HermiT finds the ontology inconsistent. Protégé can explain why, in its Reasoner menu."
        return [Finding(severity=Severity.ERROR, message=message)]
    except (owlready2.OwlReadyError, TypeError) as error:
        stated = re.search(r"Exception: (.*)", str(error))
        reason = stated[1] if stated else " ".join(str(error).split())
        return [Finding(severity=Severity.ERROR, message=f"HermiT cannot take this as OWL 2 DL: {reason}")]
    finally:
        world.close()
    message = "HermiT finds that this class can have no members."
    return [Finding(severity=Severity.ERROR, message=message, subject=iri) for iri in empty]
