"""A full OWL 2 DL check with the HermiT reasoner, which owlready2 carries and Java runs."""

import io
import re
import shutil
from contextlib import closing, redirect_stderr

from ontocrawl.errors import ServiceError
from ontocrawl.ontology.domain import Domain
from ontocrawl.ontology.io.owlready import load_world
from ontocrawl.ontology.io.standalone import standalone
from ontocrawl.ontology.validate.findings import Finding, Severity
from ontocrawl.rdf import SWRL


def hermit_findings(domain: Domain) -> list[Finding]:
    """Whether the ontology contradicts itself, and else which classes can have no members."""
    if not shutil.which("java"):
        raise ServiceError(
            "--hermit needs Java, and there is no `java` on PATH. Install a runtime (on Debian or Ubuntu: "
            "`apt install default-jre-headless`), or leave out --hermit: nothing else needs it."
        )
    import owlready2

    # SWRL rules are no part of OWL 2 DL, and HermiT gives up on most of them.
    triples = (each for each in standalone(domain, "urn:ontocrawl:checked") if str(SWRL) not in str(each))
    try:
        # owlready2 remarks on what its own object model cannot hold.
        with redirect_stderr(io.StringIO()), closing(load_world(triples)) as world:
            owlready2.sync_reasoner_hermit(world, debug=0, ignore_unsupported_datatypes=True)
            empty = sorted(each.iri for each in world.inconsistent_classes() if each is not owlready2.Nothing)
    except owlready2.OwlReadyInconsistentOntologyError:
        message = "HermiT finds the ontology inconsistent. Protégé can explain why, in its Reasoner menu."
        return [Finding(severity=Severity.ERROR, message=message)]
    except (owlready2.OwlReadyError, TypeError) as error:
        stated = re.search(r"Exception: (.*)", str(error))
        reason = stated[1] if stated else " ".join(str(error).split())
        return [Finding(severity=Severity.ERROR, message=f"HermiT cannot take this as OWL 2 DL: {reason}")]
    message = "HermiT finds that this class can have no members."
    return [Finding(severity=Severity.ERROR, message=message, subject=iri) for iri in empty]
