"""The panel's colours."""

from PIL import ImageColor

Rgb = tuple[int, ...]

NIGHT = ImageColor.getrgb("#0e1218")
PANEL = ImageColor.getrgb("#232b36")
KEY = ImageColor.getrgb("#414d5e")
SOFT = ImageColor.getrgb("#b4bfcc")
WHITE = ImageColor.getrgb("#ffffff")
GOLD = ImageColor.getrgb("#ffd23f")
GREEN = ImageColor.getrgb("#4fe0a8")
RED = ImageColor.getrgb("#d9251c")
WARM = ImageColor.getrgb("#ff9a5c")
COOL = ImageColor.getrgb("#7cc8ff")
