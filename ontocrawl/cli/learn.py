"""`learn`: proposals for the ontology, and the user's verdicts on them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ontocrawl.cli.display import watch
from ontocrawl.cli.options import StoreOption, WorkersOption, in_panel
from ontocrawl.cli.table import RowFormat, print_rows, print_table
from ontocrawl.cli.wording import tell
from ontocrawl.ontology.names import local_name
from ontocrawl.settings import DEFAULT_STORE, Settings

if TYPE_CHECKING:
    from ontocrawl.learn.proposals import Proposal
    from ontocrawl.learn.review import LearningResult, Verdicts

commands = typer.Typer()

_SHOWN = ("score", "kind", "term", "parent", "evidence")
_ANSWERS = "[y]es, [n]o, [s]kip or [q]uit"
_verdict = partial(in_panel, "Verdicts")


@commands.command()
def learn(
    store: StoreOption = DEFAULT_STORE,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many proposals to show.")] = 50,
    format: Annotated[RowFormat, typer.Option(case_sensitive=False, help="How to print them.")] = RowFormat.TABLE,
    accept: Annotated[list[str] | None, _verdict("TERM", "Add this proposal to the ontology. Repeatable.")] = None,
    reject: Annotated[list[str] | None, _verdict("TERM", "Never propose this term again. Repeatable.")] = None,
    accept_above: Annotated[float | None, _verdict("SCORE", "Accept all from this score up.", min=0, max=1)] = None,
    reject_below: Annotated[float | None, _verdict("SCORE", "Reject all under this score.", min=0, max=1)] = None,
    review: Annotated[bool, _verdict(None, "Ask about each proposal in turn.", "--review")] = False,
    workers: WorkersOption = None,
) -> None:
    """Propose classes, synonyms and properties from what was crawled, and accept or reject them."""
    from ontocrawl.learn.review import Verdicts

    settings = Settings(workers=workers)
    verdicts = Verdicts(accept or (), reject or (), accept_above, reject_below)
    result = _learn(store, verdicts, settings)
    if review and result.proposals:
        if answers := _ask(result.proposals[:limit]):
            _learn(store, answers, settings)
    elif not verdicts:
        _list(result, limit, format)
    elif not result.accepted and not result.rejected:
        tell("No open proposal fits that, so nothing was changed.")


def _learn(store: Path, verdicts: "Verdicts", settings: Settings) -> "LearningResult":
    import asyncio

    from ontocrawl.learn.review import learn

    with watch() as progress:
        result = asyncio.run(learn(store, verdicts, settings, progress))
    if terms := [proposal.term for proposal in result.accepted]:
        tell(f"Accepted into {result.files.learned}: {', '.join(terms)}.")
    if result.rejected:
        tell(f"Rejected: {', '.join(result.rejected)}.")
    return result


def _list(result: "LearningResult", limit: int, format: RowFormat) -> None:
    rows = [_row(proposal) for proposal in result.proposals[:limit]]
    if format is not RowFormat.TABLE:
        print_rows(rows, (), format)
    elif rows:
        print_table(_SHOWN, [[f"{row['score']:.2f}", *(row[name] for name in _SHOWN[1:])] for row in rows])
        tell(f"\nNext: add --review, --accept TERM or --accept-above SCORE, or open {result.files.review} in Protégé.")
    if not result.proposals:
        tell("Nothing to propose yet. A term must recur on several relevant pages, so crawl more of them.")


def _row(proposal: "Proposal") -> dict[str, Any]:
    parent = proposal.parent and local_name(proposal.parent)
    return {**vars(proposal), "parent": parent, "parentIri": proposal.parent}


def _ask(proposals: list["Proposal"]) -> "Verdicts":
    from ontocrawl.learn.review import Verdicts

    answers: dict[str, list[str]] = {"y": [], "n": [], "s": []}
    for proposal in proposals:
        relation = {"class": "under", "synonym": "of", "property": "of"}[proposal.kind]
        place = f" {relation} {local_name(proposal.parent)}" if proposal.parent else ""
        tell(f"\n{proposal.term}: a new {proposal.kind}{place}, score {proposal.score:.2f}")
        tell(f"  {proposal.evidence}\n  Example: {proposal.example}")
        if (answer := _answer()) == "q":
            break
        answers[answer].append(proposal.term)
    return Verdicts(answers["y"], answers["n"])


def _answer() -> str:
    """Ask until the answer is one of the four. The end of the input, or Ctrl-C, means quit."""
    try:
        while (answer := typer.prompt(f"Accept? {_ANSWERS}", "s", err=True).strip().lower()[:1]) not in tuple("ynsq"):
            tell(f"Answer {_ANSWERS}.")
    except typer.Abort:
        return "q"
    return str(answer)
