"""Unfolding a solid into as few pieces as fit on a page, with a glue tab on every seam and floor edge."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import cv2
import numpy as np

from formats.errors import GazeError
from studio.printing import flat
from studio.printing.flat import Move, Points
from studio.printing.paper import BLEED_MM, HEIGHT_MM, WIDTH_MM
from studio.printing.size import Size
from studio.scene import Face, Solid
from studio.scene.arrays import Flags

TURNS = np.exp(1j * np.radians(np.arange(0, 360, 3)))  # The ways that a piece may lie on a page.
_TAB_ANGLES_DEG = (60, 40, 25, 14)
_SHALLOWEST_TAB_MM = 4.0
_LABEL_MM = 8 + 3j
_ORDERS = 24

Edge: TypeAlias = tuple[int, int]  # Two of a solid's vertices, in the order of the face that it belongs to.


@dataclass(frozen=True, eq=False)
class Panel:
    """A face as it lies on the paper."""

    face: Face
    loop: tuple[int, ...]
    outline: Points

    @cached_property
    def edges(self) -> dict[Edge, Points]:
        keys = itertools.pairwise((*self.loop, self.loop[0]))
        return dict(zip(keys, flat.edges(self.outline), strict=True))

    @property
    def placement(self) -> Move:
        """From the face's own flat coordinates to the paper."""
        return Move.taking(flat.points_of(self.face.outline_mm), self.outline)


@dataclass(frozen=True, eq=False)
class Flap:
    """A labelled shape beside an edge, as `flat.beside` makes them."""

    edge: Edge
    label: str
    outline: Points


@dataclass(frozen=True, eq=False)
class Piece:
    """One cut-out. A tab goes under the edge, or on the place on the base, that has its label.

    `labels` lie in the waste beside the edges that take a tab. `hinges` join two of its panels.
    """

    solid: str
    panels: tuple[Panel, ...]
    hinges: tuple[Edge, ...]
    tabs: tuple[Flap, ...]
    labels: tuple[Flap, ...]

    @property
    def outlines(self) -> list[Points]:
        return [panel.outline for panel in self.panels] + [flap.outline for flap in self.tabs + self.labels]

    def moved(self, move: Move) -> "Piece":
        return replace(
            self,
            panels=tuple(replace(panel, outline=move(panel.outline)) for panel in self.panels),
            tabs=tuple(replace(tab, outline=move(tab.outline)) for tab in self.tabs),
            labels=tuple(replace(label, outline=move(label.outline)) for label in self.labels),
        )


def letter(solid: Solid) -> str:
    """Its name in print, where a capital I before a number would read as a 1."""
    return solid.name.replace("I", "i")


def floor_labels(solid: Solid) -> dict[Edge, str]:
    """The edges that stand on the base, each with its tab's label. Seams are numbered on from these."""
    every = [edge for panel in _loose_panels(solid) for edge in panel.edges]
    on_floor = [edge for edge in every if edge[::-1] not in every]
    return {edge: f"{letter(solid)}{number}" for number, edge in enumerate(on_floor, start=1)}


def floor_loop(solid: Solid) -> list[int]:
    """The vertices that stand on the base, anticlockwise from above."""
    following = dict(floor_labels(solid).keys())
    loop = [next(iter(following))]
    while len(loop) < len(following):
        loop.append(following[loop[-1]])
    return loop


def fits_page(points: Points, turns: Points = TURNS) -> Flags:
    """For each turn, whether the points fit on a page with room for their bleed."""
    turned = turns[:, None] * points
    wide, high = np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)
    return np.asarray((wide <= WIDTH_MM - 2 * BLEED_MM) & (high <= HEIGHT_MM - 2 * BLEED_MM))


def unfold(solid: Solid, page_share: float = 1.0, tab_mm: float = Size.CLASSIC.tab_mm) -> list[Piece]:
    """The easiest pieces found, none of several faces taking more than that share of a page."""
    panels = _loose_panels(solid)
    for panel in panels:
        if not fits_page(_with_room_for_tabs(panel, tab_mm)).any():
            raise GazeError(f"The face {panel.face.id} of this board is too large for a page.")
    cuttings = {}
    for order in _hinge_orders(panels):
        groups = _join(panels, order, page_share * WIDTH_MM * HEIGHT_MM, tab_mm)
        cuttings[frozenset(hinge for group in groups for hinge in group.hinges)] = groups
    for groups in sorted(cuttings.values(), key=_awkwardness):
        if pieces := _with_tabs(solid, groups, tab_mm):
            return pieces
    raise GazeError(f"The solid {solid.name} of this board has an edge too short for a glue tab.")


@dataclass(frozen=True, eq=False)
class _Group:
    """Panels that hang together, and points round them that no tab will pass."""

    panels: tuple[Panel, ...]
    hinges: tuple[Edge, ...]
    bounds: Points

    @cached_property
    def area_mm2(self) -> float:
        return cv2.contourArea(cv2.convexHull(flat.xy_of(self.bounds).astype(np.float32)))

    def edge(self, edge: Edge) -> Points:
        (ends,) = [
            panel.outline[[panel.loop.index(v) for v in edge]] for panel in self.panels if _has(panel, edge)
        ]
        return ends

    def joined(self, other: "_Group", hinge: Edge) -> "_Group":
        move = Move.taking(other.edge(hinge[::-1])[::-1], self.edge(hinge))
        moved = tuple(replace(panel, outline=move(panel.outline)) for panel in other.panels)
        bounds = np.concatenate([self.bounds, move(other.bounds)])
        return _Group(self.panels + moved, (*self.hinges, hinge, *other.hinges), bounds)


def _awkwardness(groups: list[_Group]) -> tuple[int, int, int]:
    """Few pieces first, then the least to glue, then the least card."""
    folds_mm = sum(flat.length(group.edge(hinge)) for group in groups for hinge in group.hinges)
    return len(groups), -round(folds_mm), round(sum(group.area_mm2 for group in groups))


def _has(panel: Panel, edge: Edge) -> bool:
    return edge in itertools.pairwise((*panel.loop, panel.loop[0]))


def _loose_panels(solid: Solid) -> list[Panel]:
    faces = zip(solid.faces, solid.loops, strict=True)
    return [Panel(face, loop, flat.points_of(face.outline_mm)) for face, loop in faces]


def _with_room_for_tabs(panel: Panel, tab_mm: float) -> Points:
    widest = _TAB_ANGLES_DEG[0]
    return np.concatenate([flat.beside(ends, tab_mm, widest, widest)[:3] for ends in panel.edges.values()])


def _hinge_orders(panels: list[Panel]) -> Iterator[list[Edge]]:
    """Orders in which to keep edges uncut: mostly the longest first, since a fold is truer than a seam."""
    lengths = {edge: flat.length(ends) for panel in panels for edge, ends in panel.edges.items()}
    shared = [edge for edge in lengths if edge[::-1] in lengths and edge[0] < edge[1]]
    chance = random.Random(0)
    for attempt in range(_ORDERS):
        spread = 0.02 + 2 * attempt / _ORDERS
        yield sorted(shared, key=lambda edge: -lengths[edge] * math.exp(spread * chance.random()))
    yield []  # Every face a piece of its own, which always leaves room for the tabs.


def _join(panels: list[Panel], order: Sequence[Edge], largest_mm2: float, tab_mm: float) -> list[_Group]:
    group_of: dict[Edge, _Group] = {}
    for panel in panels:
        group_of |= dict.fromkeys(panel.edges, _Group((panel,), (), _with_room_for_tabs(panel, tab_mm)))
    for hinge in order:
        first, second = group_of[hinge], group_of[hinge[::-1]]
        if first is second:
            continue
        both = first.joined(second, hinge)
        if both.area_mm2 <= largest_mm2 and fits_page(both.bounds, TURNS[: len(TURNS) // 2]).any():
            group_of = {edge: both if group in (first, second) else group for edge, group in group_of.items()}
    return list(dict.fromkeys(group_of.values()))


class _Draft:
    """A piece that is gaining its tabs and labels."""

    def __init__(self, solid: str, group: _Group, tab_mm: float) -> None:
        self._tab_mm = tab_mm
        self.piece = Piece(solid, group.panels, group.hinges, (), ())

    def has_room(self, outline: Points) -> bool:
        return not any(flat.overlap(outline, taken) for taken in self.piece.outlines)

    def widest_tab(self, ends: Points, limits_deg: tuple[float, float]) -> Points | None:
        for angles in sorted(itertools.product(_TAB_ANGLES_DEG, repeat=2), key=lambda pair: -math.prod(pair)):
            tab = flat.beside(ends, self._tab_mm, *map(min, angles, limits_deg))
            if _depth_mm(tab) >= _SHALLOWEST_TAB_MM and self.has_room(tab):
                return tab
        return None

    def add_tab(self, tab: Flap) -> None:
        self.piece = replace(self.piece, tabs=(*self.piece.tabs, tab))

    def add_label(self, edge: Edge, label: str, ends: Points) -> None:
        """There is no room only in a narrow slit, where the tab lies right beside the edge that takes it."""
        along = flat.direction(ends)
        for share in (0.5, 0.25, 0.75, 0.0, 1.0):
            middle = ends[0] + along * (7 + share * (flat.length(ends) - 14) + 1j * (BLEED_MM + 0.4))
            box = flat.beside(middle + along * _LABEL_MM.real * np.array([-0.5, 0.5]), _LABEL_MM.imag)
            if self.has_room(box):
                self.piece = replace(self.piece, labels=(*self.piece.labels, Flap(edge, label, box)))
                return


def _depth_mm(tab: Points) -> float:
    return float(((tab[1] - tab[0]) / flat.direction(tab[[0, 3]])).imag)


def _with_tabs(solid: Solid, groups: list[_Group], tab_mm: float) -> list[Piece] | None:
    """None if faces overlap, or if some edge has no room for its tab."""
    pairs = (pair for group in groups for pair in itertools.combinations(group.panels, 2))
    if any(flat.overlap(first.outline, second.outline) for first, second in pairs):
        return None
    drafts = [_Draft(letter(solid), group, tab_mm) for group in groups]
    places = {e: (draft, panel) for draft in drafts for panel in draft.piece.panels for e in panel.edges}
    floor = floor_labels(solid)

    def tab_on(edge: Edge) -> Points | None:
        draft, panel = places[edge]
        if edge in floor:  # These fold in on to the base, and must share its corners with their neighbours.
            limit_deg = min(45, 90 - 180 / len(floor))
            return draft.widest_tab(panel.edges[edge], (limit_deg, limit_deg))
        under = places[edge[::-1]][1]
        corners_deg = flat.corner_angles_deg(under.outline)
        start, end = (0.8 * corners_deg[under.loop.index(vertex)] for vertex in edge)
        return draft.widest_tab(panel.edges[edge], (start, end))

    def merit(edge: Edge, tab: Points) -> tuple[int, bool]:
        """Deep tabs first. Then a lid takes them, and can be pushed into the walls like a cork."""
        return round(_depth_mm(tab)), not floor.keys() & places[edge][1].edges.keys()

    hinges = {hinge for group in groups for hinge in group.hinges}
    seams = [
        edge for edge in sorted(places) if edge not in floor and edge[0] < edge[1] and edge not in hinges
    ]
    taking = []
    for number, joint in enumerate([*floor, *seams], start=1):
        options = [(e, tab) for e in (joint, joint[::-1]) if e in places and (tab := tab_on(e)) is not None]
        if not options:
            return None
        edge, tab = max(options, key=lambda option: merit(*option))
        places[edge][0].add_tab(Flap(edge, f"{letter(solid)}{number}", tab))
        if edge not in floor:
            taking.append((edge[::-1], f"{letter(solid)}{number}"))
    for edge, label in taking:
        places[edge][0].add_label(edge, label, places[edge][1].edges[edge])
    return [draft.piece for draft in drafts]
