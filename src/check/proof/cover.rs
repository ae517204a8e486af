//! What shapes cover, and where they hang over him.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Shape, Terrain, Tile, cell_of};

/// Whether there are solid shapes just above the level line at `y`, all the way from `left` to `right`.
pub fn is_buried(terrain: &Terrain, left: i32, right: i32, y: i32) -> bool {
    let line = Area { min: ivec2(left, y - 1), max: ivec2(right, y) };
    !terrain.shapes().is_empty()
        && is_all_across(terrain, line, |shape, x| {
            shape.top_over(line) < y && shape.top.y_at(x, 1) <= y && shape.bottom.y_at(x, -1) >= y
        })
}

/// Whether solid shapes lie side by side across all of `area`, each of which `suits` at both its ends there.
pub fn is_all_across(terrain: &Terrain, area: Area, suits: impl Fn(&Shape, i32) -> bool) -> bool {
    let solid = terrain.shapes_near(area.grown(IVec2::X)).filter(|shape| shape.tile == Tile::Solid);
    let spans = solid.map(|shape| (shape, [-1, 1].map(|side| shape.extreme_x(side, area))));
    let mut spans: Vec<_> = spans.filter(|(it, ends)| ends.iter().all(|&x| suits(it, x))).map(|it| it.1).collect();
    spans.sort_unstable();
    let extend = |end: i32, &[left, right]: &[i32; 2]| if left <= end { end.max(right) } else { end };
    !spans.is_empty() && spans.iter().fold(area.min.x, extend) >= area.max.x
}

/// Adds the y of each corner of a shape that his head may be slid round to `corners`. Gives each row in which he may
/// slide along a steep roof, once for each such roof.
pub fn undersides<'a>(terrain: &'a Terrain, corners: &mut Vec<i32>) -> impl Iterator<Item = i32> + use<'a> {
    let solid = || terrain.shapes().iter().filter(|shape| shape.tile == Tile::Solid);
    for &Shape { bounds, bottom, .. } in solid() {
        let under =
            Area { min: bounds.min.with_y(bounds.max.y), max: bounds.max.max(bounds.min + 1).with_y(bounds.max.y + 1) };
        let is_on_tiles = || under.cells().all(|cell| terrain.get(cell) == Tile::Solid || !terrain.has_cell(cell));
        if bottom.downhill() != 0 || bounds.size().x == 0 || !is_on_tiles() {
            corners.extend([bounds.min.x, bounds.max.x].map(|x| bottom.y_at(x, 1).clamp(bounds.min.y, bounds.max.y)));
        }
    }
    solid().filter(|it| it.bottom.is_steep()).flat_map(|it| cell_of(it.bounds.min).y..=cell_of(it.bounds.max).y)
}
