//! Finds the terrain that a map's art doesn't show. boxhop draws it in its own style, so that nothing solid is
//! invisible.

use glam::{IVec2, ivec2};

use crate::rules::{Area, TILE, Terrain, Tile};

/// Areas are grown by this many game units, so that they also find a shape that lies exactly along their edge.
const EDGE_MARGIN: IVec2 = IVec2::splat(4);

/// Returns the index of `cell` in a list that has one entry for each cell of `terrain`, row by row.
pub fn cell_index(terrain: &Terrain, cell: IVec2) -> usize {
    (cell.y * terrain.size().x + cell.x) as usize
}

/// Returns, for each cell of `terrain`, whether it holds terrain that boxhop must draw because the map's art doesn't.
///
/// `is_shown` says for each cell whether the art shows it. Many maps leave the inside of their ground unpainted, where
/// the player can never be. So unshown terrain counts only if it is next to open space, or is connected to such
/// terrain. If no cell counts, the list is empty.
pub fn find_unpainted_terrain(terrain: &Terrain, is_shown: &[bool]) -> Vec<bool> {
    let is_open = |cell| terrain.has_cell(cell) && terrain.stepped().get(cell) != Tile::Solid;
    let is_exposed = |cell| is_open(cell) || neighbours(cell).into_iter().any(is_open);
    let is_unshown = |cell| has_unshown_terrain(terrain, is_shown, cell);
    let mut to_visit: Vec<IVec2> =
        terrain.bounds().cells().filter(|&cell| is_unshown(cell) && is_exposed(cell)).collect();
    if to_visit.is_empty() {
        return Vec::new();
    }

    let mut is_unpainted = vec![false; is_shown.len()];
    for &cell in &to_visit {
        is_unpainted[cell_index(terrain, cell)] = true;
    }
    while let Some(cell) = to_visit.pop() {
        for next in neighbours(cell) {
            if terrain.has_cell(next) && !is_unpainted[cell_index(terrain, next)] && is_unshown(next) {
                is_unpainted[cell_index(terrain, next)] = true;
                to_visit.push(next);
            }
        }
    }
    is_unpainted
}

/// Returns the four cells that share a side with `cell`.
fn neighbours(cell: IVec2) -> [IVec2; 4] {
    [cell + IVec2::X, cell + IVec2::Y, cell - IVec2::X, cell - IVec2::Y]
}

/// Returns whether `cell` holds terrain, either as a whole cell or as part of a shape, that the map's art doesn't show.
///
/// `is_shown` says for each cell of `terrain` whether the art shows it.
fn has_unshown_terrain(terrain: &Terrain, is_shown: &[bool], cell: IVec2) -> bool {
    if is_shown[cell_index(terrain, cell)] {
        return false;
    }
    if terrain.get(cell) > Tile::Decor || terrain.material(cell) != 0 {
        return true;
    }
    let has_shapes = terrain.shapes_near(Area::of_cell(cell).grown(EDGE_MARGIN)).next().is_some();
    has_shapes && has_shape_far_from_art(terrain, is_shown, cell)
}

/// Returns whether a collision shape lies in `cell` away from any terrain that the map's art shows, and so would be
/// invisible. `is_shown` says for each cell of `terrain` whether the art shows it.
///
/// A collision box that was drawn by hand often sticks out a little past its picture. To allow for that, the cell is
/// divided into 3 x 3 squares, and the squares that border a shown cell are ignored.
fn has_shape_far_from_art(terrain: &Terrain, is_shown: &[bool], cell: IVec2) -> bool {
    let is_cell_shown = |cell| terrain.has_cell(cell) && is_shown[cell_index(terrain, cell)];
    for row in 0..3 {
        for column in 0..3 {
            let ninth = Area::new(cell * TILE + ivec2(column, row) * TILE / 3, IVec2::splat(TILE / 3));
            let borders_art = ninth.grown(IVec2::splat(TILE / 6)).cells().any(is_cell_shown);
            let touches = |tile| terrain.touches_shape(ninth.grown(EDGE_MARGIN), tile);
            if !borders_art && (touches(Tile::Solid) || touches(Tile::OneWay) || touches(Tile::Spikes)) {
                return true;
            }
        }
    }
    false
}
