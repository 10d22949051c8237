"""The case as STL files, each lying on the printer's bed the way up that needs no supports."""

from pathlib import Path

import numpy as np
from manifold3d import Manifold

from studio.case import parts
from studio.case.fit import Fit
from studio.scene.stl import encode_stl
from system.changes import all_or_nothing

_FINEST_MM = 0.001  # STL has single precision, in which two nearer points could become one.


def write_case(fit: Fit, out: Path) -> list[Path]:
    solids = {
        "body": parts.body(fit).rotate((180, 0, 0)),
        "back": parts.back(fit),
        "pod": parts.pod(fit),
        "key-caps": parts.key_caps(fit),
    }
    if not fit.power_bank:
        solids["power-key"] = parts.power_key(fit).rotate((180, 0, 0))
    with all_or_nothing(out, lambda: ["case-power-key.stl"]) as draft:
        for name, solid in solids.items():
            (draft / f"case-{name}.stl").write_bytes(_on_the_bed(name, solid))
    return [out / f"case-{name}.stl" for name in solids]


def _on_the_bed(name: str, solid: Manifold) -> bytes:
    mesh = solid.as_original().simplify(_FINEST_MM).to_mesh64()
    vertices_mm = np.asarray(mesh.vert_properties)
    return encode_stl(name, (vertices_mm - vertices_mm.min(axis=0))[mesh.tri_verts])
