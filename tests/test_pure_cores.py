import subprocess
import sys


def test_loading_the_cores_loads_neither_opencv_nor_paho():
    """import-linter does not see what a package's `__init__` brings in."""
    code = "import sys, device.core.unit, hub.core.hub; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"device.core.unit", "hub.rules.transitions"} <= set(loaded.split())
    assert not {"cv2", "paho", "sqlite3", "asyncio"} & set(loaded.split())
