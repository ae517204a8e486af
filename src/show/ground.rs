//! Draws the terrain.

use glam::{IVec2, Vec2, ivec2, vec2};

use super::{noise::noise, shapes};
use crate::engine::{Picture, Rect};
use crate::rules::{Area, Palette, Shape, Terrain, Tile};

/// The tiles and shapes in `visible`, in the level's pixels. `finest` is the smallest length that will show.
pub fn draw(terrain: &Terrain, palette: &Palette, visible: Area, finest: f32) -> Picture {
    draw_with_details(terrain, palette, visible, finest, |_| true)
}

/// The same, with tufts, spikes and the like only for the cells that `has_details`.
pub fn draw_with_details(
    terrain: &Terrain,
    palette: &Palette,
    visible: Area,
    finest: f32,
    has_details: impl Fn(IVec2) -> bool,
) -> Picture {
    let mut picture = Picture::default();
    let (first, last) = visible.cell_span();
    let (first, last) = (first.max(IVec2::ZERO), ivec2(last.x.min(terrain.size().x - 1), last.y));
    // Below the level its last row goes on, so that ground doesn't float.
    let is_solid = |cell: IVec2| {
        let above_the_bottom = cell.clamp(IVec2::ZERO, terrain.size() - 1);
        let tile = terrain.get(above_the_bottom);
        tile == Tile::Solid || (cell.y >= terrain.size().y && (terrain.floor || tile == Tile::Spikes))
    };
    for row in first.y..=last.y {
        let solid = |column| is_solid(ivec2(column, row));
        runs(first.x, last.x, row, solid, |run| picture.fill(run, palette.ground));
    }
    let mut shapes = shapes::within(terrain, visible);
    shapes::fill(&mut picture, &shapes, terrain, palette, visible, finest);
    // Whether a shape lies against the side of a tile, which then has no rim or lit edge of its own.
    let is_covered = |cell: IVec2, side: IVec2| {
        let beside = Area::of_cell(cell).moved(side);
        !terrain.shapes().is_empty() && terrain.touches_shape(beside.grown(side.perp().abs() * -2), Tile::Solid)
    };
    let cells = Area::of_cell(first).union(Area::of_cell(last)).cells();
    for cell in cells.filter(|&cell| finest < 16.0 && has_details(cell)) {
        let rect = Area::of_cell(cell).rect();
        match terrain.get(cell) {
            Tile::Solid if terrain.material(cell) != 0 => {}
            _ if is_solid(cell) && finest <= 1.0 && !palette.is_plain() => {
                stone(&mut picture, palette, cell, |side| is_solid(cell + side) || is_covered(cell, side))
            }
            Tile::Solid | Tile::Empty => {}
            Tile::Decor => picture.fill(rect, palette.ground.faded(0.35)),
            Tile::Spikes => spikes(&mut picture, palette, rect, terrain.spike_direction(cell).as_vec2(), finest),
            Tile::Ladder => ladder(&mut picture, palette, rect),
            Tile::OneWay => {
                picture.fill(rect.part(0.0, 0.0, 1.0, finest.max(3.0) / 16.0), palette.edge);
                picture.fill(rect.part(0.125, 0.1875, 0.75, 0.125), palette.edge.mix(palette.ground, 0.6));
            }
        }
    }
    let is_open = |cell: IVec2| !is_solid(cell) && terrain.get(cell) != Tile::Spikes;
    for row in (first.y..=last.y).filter(|_| finest < 16.0) {
        let is_top = |column| is_solid(ivec2(column, row)) && is_open(ivec2(column, row - 1));
        let lit = |column| is_top(column) && !is_covered(ivec2(column, row), -IVec2::Y);
        // Only a part of such a top may be open, as with a shape.
        let covered =
            (first.x..=last.x).filter(|&column| !terrain.shapes().is_empty() && is_top(column) && !lit(column));
        shapes.extend(covered.map(|column| Shape::of_cell(ivec2(column, row))));
        runs(first.x, last.x, row, lit, |run| {
            picture.fill(run.part(0.0, 0.0, 1.0, finest.max(3.0) / 16.0), palette.edge)
        });
    }
    if finest < 16.0 {
        shapes::trim(&mut picture, &shapes, terrain, palette, visible, finest);
    }
    picture
}

/// Calls `found` with each unbroken run of a row's cells for which `holds`.
pub fn runs(first: i32, last: i32, row: i32, holds: impl Fn(i32) -> bool, mut found: impl FnMut(Rect)) {
    let mut start = None;
    for column in first..=last + 1 {
        match (start, column <= last && holds(column)) {
            (None, true) => start = Some(column),
            (Some(from), false) => {
                found(Area::of_cell(ivec2(from, row)).union(Area::of_cell(ivec2(column - 1, row))).rect());
                start = None;
            }
            _ => {}
        }
    }
}

/// Rims on open sides, tufts and a fringe on top, and a fleck here and there.
fn stone(picture: &mut Picture, palette: &Palette, cell: IVec2, is_closed: impl Fn(IVec2) -> bool) {
    let rect = Area::of_cell(cell).rect();
    let random = |purpose| noise(cell.x, cell.y * 8 + purpose);
    let rim = palette.ground.mix(palette.edge, 0.24);
    let sides = [(-IVec2::X, (0.0, 0.0, 0.1, 1.0)), (IVec2::X, (0.9, 0.0, 0.1, 1.0)), (IVec2::Y, (0.0, 0.9, 1.0, 0.1))];
    for (_, (x, y, width, height)) in sides.into_iter().filter(|&(side, _)| !is_closed(side)) {
        picture.fill(rect.part(x, y, width, height), rim);
    }
    let along = |purpose| (random(purpose) * 12.0).floor() + rect.min.x;
    if !is_closed(-IVec2::Y) {
        picture.fill(Rect::new(rect.min.x, rect.min.y + 3.0, 16.0, 2.0), rim);
        picture.fill(Rect::new(along(0), rect.min.y + 5.0, 4.0, 2.0), rim);
        if random(1) < 0.4 {
            picture.fill(Rect::new(along(2), rect.min.y - 2.0, 1.0, 2.0), palette.edge);
            picture.fill(Rect::new(along(2) + 2.0, rect.min.y - 3.0, 1.0, 3.0), palette.edge);
        }
    } else if random(3) < 0.3 {
        let fleck = Rect::new(along(4), rect.min.y + (random(5) * 12.0).floor(), 4.0, 2.0);
        picture.fill(fleck, palette.ground.mix(palette.edge, 0.08));
    }
}

/// Two stepped teeth.
fn spikes(picture: &mut Picture, palette: &Palette, cell: Rect, point: Vec2, finest: f32) {
    let base = cell.centre() - point * 8.0;
    let size = |across: f32, along: f32| point.perp().abs() * across + point.abs() * along;
    if finest > 2.0 {
        picture.fill(Rect::around(base + point * finest / 2.0, size(16.0, finest)), palette.danger);
        return picture.fill(Rect::around(base + point * finest, size(finest, 2.0 * finest)), palette.danger);
    }
    for tooth in [-4.0, 4.0] {
        for (step, width) in [8.0, 6.0, 4.0, 2.0].into_iter().enumerate() {
            let centre = base + point.perp() * tooth + point * (1.25 + 2.5 * step as f32);
            picture.fill(Rect::around(centre, size(width, 2.5)), palette.danger);
        }
    }
}

fn ladder(picture: &mut Picture, palette: &Palette, cell: Rect) {
    let color = palette.edge.mix(palette.ground, 0.2);
    for (x, y, width, height) in
        [(2.0, 0.0, 2.0, 16.0), (12.0, 0.0, 2.0, 16.0), (4.0, 0.0, 8.0, 2.0), (4.0, 8.0, 8.0, 2.0)]
    {
        picture.fill(Rect { min: cell.min + vec2(x, y), max: cell.min + vec2(x + width, y + height) }, color);
    }
}
