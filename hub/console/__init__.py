"""The hub's web server: a public scoreboard, the operator's console, and packs for the units.

The pages in `static` are plain files. They fetch JSON and put it in the page as text, never as markup.
"""
