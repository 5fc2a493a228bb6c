"""What a user can change from the web page. Each action is a call of the API, with the call that undoes it."""

import asyncio
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ontocrawl
from ontocrawl.errors import InputError
from ontocrawl.pipeline.progress import Progress
from ontocrawl.serve.changes import Action, ActionResult
from ontocrawl.settings import Settings

if TYPE_CHECKING:
    from ontocrawl.learn.review import LearningResult
    from ontocrawl.teaching.lesson import Lesson

_MOST_CORRECTIONS = 1000


def teach(store: Path, progress: Progress, row: dict[str, Any]) -> ActionResult:
    """Teach one row, in the shape of `export records`."""
    lesson = ontocrawl.teach([row], store=store, progress=progress)
    problems = [problem.removeprefix("Row 1: ") for problem in lesson.problems]
    if not lesson.added and not lesson.removed:
        return ActionResult("Nothing was learned.", notes=problems)
    details = {
        "corrections": [each._asdict() for each in lesson.corrections[:_MOST_CORRECTIONS]],
        "omitted": len(lesson.corrections[_MOST_CORRECTIONS:]),
    }
    return ActionResult(f"Taught: {lesson}.", partial(_unteach, lesson=lesson), problems, details)


def _unteach(store: Path, progress: Progress, lesson: "Lesson") -> ActionResult:
    return ActionResult(f"Undone: {ontocrawl.unteach(lesson, progress=progress)}.")


def propose(store: Path, progress: Progress) -> ActionResult:
    """Propose terms. There is nothing to undo, since a proposal changes nothing until it is accepted."""
    count = len(_learn(store, progress).proposals)
    return ActionResult(f"Terms proposed: {count:,}." if count else "No term recurs on enough relevant pages yet.")


def judge(store: Path, progress: Progress, term: str, accept: bool) -> ActionResult:
    notes: list[str] = []
    progress.notify = notes.append  # The last of them says what the reload changed.
    _learn(store, progress, **{"accept" if accept else "reject": [str(term)]})
    summary = f"Added “{term}” to the ontology." if accept else f"Rejected “{term}”, which is not proposed again."
    return ActionResult(summary, partial(_withdraw, term=term), notes[-1:] if accept else ())


def _withdraw(store: Path, progress: Progress, term: str) -> ActionResult:
    _learn(store, progress, withdraw=[term])
    return ActionResult(f"Undone: “{term}” is only a proposal again.")


def _learn(store: Path, progress: Progress, **verdicts: Any) -> "LearningResult":
    from ontocrawl.learn.review import Verdicts, learn

    return asyncio.run(learn(store, Verdicts(**verdicts), Settings(), progress))


def rule(store: Path, progress: Progress, form: str, verdict: bool | None, before: bool | None = None) -> ActionResult:
    """Rule a form in or out as an entry; None withdraws a ruling. `before` is the ruling that the user saw."""
    if not all(each is None or isinstance(each, bool) for each in (verdict, before)):
        raise InputError("A ruling is true, false or null.")
    is_entry = ontocrawl.rule_entry(str(form), verdict, store=store)
    notes = ["Your ontology says so, and it comes first."] * (verdict not in (None, is_entry))
    summary = f"{'By the evidence, the' if verdict is None else 'The'} form is {'an' if is_entry else 'no'} entry."
    return ActionResult(summary, partial(rule, form=form, verdict=before), notes)


def ask(store: Path, progress: Progress, terms: list[str], site: str = "", allow_post: bool = False) -> ActionResult:
    terms = [*map(str, terms)]
    found = ontocrawl.search(terms, store=store, sites=site or (), allow_post=allow_post is True, progress=progress)
    accounts = [f"{each.address}: {each}".replace("--allow-post", "the tick beside Ask") for each in found.answers]
    summary = f"Asked for {' and '.join(terms)}: {len(found.records):,} found."
    return ActionResult(summary, partial(_unask, run=found.run), accounts, {"items": found.records})


def _unask(store: Path, progress: Progress, run: str) -> ActionResult:
    from ontocrawl.pipeline.replay import OntologyChoice, reload

    return ActionResult(f"Undone: {asyncio.run(reload(store, OntologyChoice(), Settings(), progress, undo=[run]))}.")


ACTIONS: Mapping[str, Action] = {"teach": teach, "propose": propose, "judge": judge, "rule": rule, "ask": ask}
