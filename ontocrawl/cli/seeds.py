"""`seeds`: what a crawl from keywords would start with."""

from typing import Annotated

import typer

from ontocrawl.cli.options import FocusOption, ImportsOption, OntologyOption, StoreOption
from ontocrawl.cli.wording import tell
from ontocrawl.settings import DEFAULT_STORE

commands = typer.Typer()


@commands.command()
def seeds(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="WORD", help="What to look for. Commas separate searches.")
    ] = None,
    keywords: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="The same, as `run` takes it. Repeatable.")
    ] = None,
    ontology: OntologyOption = None,
    imports: ImportsOption = None,
    focus: FocusOption = None,
    store: StoreOption = DEFAULT_STORE,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="The most seeds to print.")] = 20,
) -> None:
    """Print seeds for some keywords, one URL a line, without crawling. Needs SEARXNG_URL or BRAVE_API_KEY."""
    from ontocrawl.crawl.seeds.keywords import find_seeds
    from ontocrawl.pipeline.progress import Progress
    from ontocrawl.pipeline.replay import OntologyChoice
    from ontocrawl.store.files.folder import StoreFolder

    progress = Progress(notify=tell)
    domain = OntologyChoice(ontology, imports, focus or ()).load(StoreFolder(store), progress)
    print(*find_seeds([" ".join(words or ()), *(keywords or ())], domain, progress, limit=limit), sep="\n")
