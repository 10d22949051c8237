"""What the int8 network is measured against, in the same pipeline: its float twin, and hand-made edges."""

from pathlib import Path

FLOAT_MODEL = Path(__file__).with_name("features-float.tflite")
