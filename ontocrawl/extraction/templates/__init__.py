"""Site templates: where a site's pages keep each value, learned from an example or from the site's surest pages.

`outline` describes the parts of a page, `pattern` recognises such a part on other pages, and `locator` reads a value
from it. `occurrences` finds a known value on a page, and `induction` makes locators of the best places.
"""
