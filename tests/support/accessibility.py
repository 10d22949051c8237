"""axe-core on a page in Chromium."""

from axe_playwright_python.sync_playwright import Axe

# A colour that is fading in would be measured half way.
_END_ENTRANCES = """() => document.getAnimations()
    .filter((animation) => animation.effect.getComputedTiming().endTime < Infinity)
    .forEach((animation) => animation.finish())"""
_RUN = """async () => (await axe.run({ resultTypes: ["violations"] })).violations.flatMap(
    ({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`))"""


def accessibility_faults(page):
    """A line for each breach of axe's default rules, WCAG A and AA and best practice, as the page is now."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    page.evaluate(_END_ENTRANCES)
    return page.evaluate(_RUN)
