"""The default board's pictures.

Each has its own silhouette, a dark outline and inner detail that differs in lightness as well as in hue,
so that it can be told from the others at 50 pixels and in grey.
"""

from pathlib import Path

DEFAULT_PICTURES = Path(__file__).parent
