//! Geometric questions about solid shapes: what they cover, and where they hang over the player.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Shape, Terrain, Tile, cell_of};

/// Returns whether solid shapes lie directly on top of the horizontal line at `y`, all the way from `left` to `right`.
/// The player can't stand on such a line.
pub fn is_buried_by_shapes(terrain: &Terrain, left: i32, right: i32, y: i32) -> bool {
    if terrain.shapes().is_empty() {
        return false;
    }
    let just_above = Area { min: ivec2(left, y - 1), max: ivec2(right, y) };
    shapes_span(terrain, just_above, |shape, x| {
        shape.top_over(just_above) < y && shape.top.y_at(x, 1) <= y && shape.bottom.y_at(x, -1) >= y
    })
}

/// Returns whether solid shapes cover the whole width of `area` with no gap between them. A shape counts only if
/// `counts_at(shape, x)` is true at both its left and its right end within the area.
pub fn shapes_span(terrain: &Terrain, area: Area, counts_at: impl Fn(&Shape, i32) -> bool) -> bool {
    let mut intervals = Vec::new();
    for shape in terrain.shapes_near(area.grown(IVec2::X)).filter(|shape| shape.tile == Tile::Solid) {
        let left = shape.extreme_x(-1, area);
        let right = shape.extreme_x(1, area);
        if counts_at(shape, left) && counts_at(shape, right) {
            intervals.push((left, right));
        }
    }
    intervals.sort_unstable();

    let mut covered_to = area.min.x;
    for &(left, right) in &intervals {
        if left <= covered_to {
            covered_to = covered_to.max(right);
        }
    }
    !intervals.is_empty() && covered_to >= area.max.x
}

/// Returns the y of each bottom corner of a solid shape that the player's head may be slid around. A flat bottom that
/// rests on solid tiles has no such corner.
pub fn overhanging_corners(terrain: &Terrain) -> Vec<i32> {
    let mut corners = Vec::new();
    for &Shape { bounds, bottom, .. } in terrain.shapes().iter().filter(|shape| shape.tile == Tile::Solid) {
        let just_below =
            Area { min: bounds.min.with_y(bounds.max.y), max: bounds.max.max(bounds.min + 1).with_y(bounds.max.y + 1) };
        let rests_on_tiles = bottom.downhill() == 0
            && bounds.size().x != 0
            && just_below.cells().all(|cell| terrain.get(cell) == Tile::Solid || !terrain.has_cell(cell));
        if !rests_on_tiles {
            for x in [bounds.min.x, bounds.max.x] {
                corners.push(bottom.y_at(x, 1).clamp(bounds.min.y, bounds.max.y));
            }
        }
    }
    corners
}

/// Returns each row in which the player's head may slide along the steep underside of a shape. A row may be repeated.
pub fn rows_with_steep_ceilings(terrain: &Terrain) -> impl Iterator<Item = i32> {
    let steep = terrain.shapes().iter().filter(|shape| shape.tile == Tile::Solid && shape.bottom.is_steep());
    steep.flat_map(|shape| cell_of(shape.bounds.min).y..=cell_of(shape.bounds.max).y)
}
