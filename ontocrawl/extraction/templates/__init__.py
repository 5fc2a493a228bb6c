"""Site templates: where a site's pages keep each value, learned from an example or from the site's surest pages.

Reading a page, in `extractor.py`:
    template.py     A site's examples and positions, as plain data.
    taught.py       Applies the examples; `items.py` cuts a taught listing into items.
    positions.py    Applies the positions.
    wrapper.py      What is learned of one value: its locators, and the landmarks of its template.
    locator.py      Reads a value from the span that a `pattern.py` matches in the page's `outline.py`.

Learning, in `induction.py`:
    occurrences.py  Finds a known value on a page; `comparison.py` says when two are the same.
    merits.py       Chooses among its places, with the help of the site's other pages in `peers.py`.
    sampling.py     Lets the surest page of a sample stand in for an example.
"""
