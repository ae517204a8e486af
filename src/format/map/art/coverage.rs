//! Guesses whether a layer of art is a picture of the terrain, or only lies behind it.
//!
//! Many maps keep their collision shapes in one layer and the picture of the ground in another. A backdrop paints the
//! same cells as that picture, so paint alone doesn't show that terrain is visible. The guess uses two sorts of cell:
//!
//! - *air* is a cell with no terrain;
//! - a *surface* is a cell of ground with two cells of air above it.
//!
//! A picture of the ground paints the surfaces and little air. A backdrop paints much air, and continues above the
//! surfaces.

use std::sync::Arc;

use glam::{IVec2, ivec2, vec2};
use rustc_hash::FxHashMap;

use super::unpainted::cell_index;
use crate::engine::Rect;
use crate::format::map::limits::Quota;
use crate::format::map::model::CELL_PIXELS;
use crate::rules::{AnimatedTile, ArtLayer, PlacedTile, Problem, Terrain, Tile};

const CELL_SIDE: f32 = CELL_PIXELS as f32;
/// Where a cell is sampled along each axis, in the level's pixels. The outer two are near the edges, to find a thin
/// ledge.
const SAMPLE_OFFSETS: [f32; 4] = [1.5, 6.0, 10.0, 14.5];
/// A pixel whose opacity, out of 255, is less than this doesn't count as paint.
const MIN_VISIBLE_OPACITY: f32 = 48.0;

/// Compares layers of art with a level's terrain, one layer after another.
pub struct CoverageScanner<'a> {
    terrain: &'a Terrain,
    /// For each cell, the number of the last scan that found paint in it. That saves clearing it for each layer.
    last_painted_scan: Vec<u32>,
    /// The number of the current scan, from 1.
    scan_number: u32,
    /// The numbers of air cells and surface cells in the whole level.
    total_air: usize,
    total_surfaces: usize,
    work: Quota,
}

/// What one layer of art covers.
#[derive(Default)]
pub struct LayerCoverage {
    /// Whether the layer paints more than half of the level's empty cells.
    pub fills_most_air: bool,
    /// Whether the layer is mainly a picture of the ground.
    pub is_ground: bool,
    /// The cells in which the layer shows whatever terrain is there.
    pub shown_cells: Vec<IVec2>,
}

/// Identifies a tile's picture. All the placements of one picture share an address.
type TileAddress = *const AnimatedTile;

/// The paint that one layer puts on the level.
#[derive(Default)]
struct LayerPaint {
    /// Each cell that has paint, once.
    cells: Vec<IVec2>,
    /// Each cell that has paint, once for every tile that paints it.
    tile_cells: Vec<(IVec2, TileAddress)>,
}

/// How many cells one tile's picture paints in a layer.
#[derive(Clone, Copy, Default)]
struct TileUsage {
    total: f32,
    in_air: f32,
    on_spikes: f32,
}

impl<'a> CoverageScanner<'a> {
    /// Makes a scanner for a level's `terrain`, and counts its air and surface cells.
    pub fn new(terrain: &'a Terrain) -> Self {
        Self {
            terrain,
            last_painted_scan: vec![0; terrain.size().element_product() as usize],
            scan_number: 0,
            total_air: terrain.bounds().cells().filter(|&cell| is_air(terrain, cell)).count(),
            total_surfaces: terrain.bounds().cells().filter(|&cell| is_surface(terrain, cell)).count(),
            work: Quota::SCANNED_CELLS,
        }
    }

    /// Returns whether the layer that was scanned most recently has visible pixels in `cell`.
    pub fn is_painted(&self, cell: IVec2) -> bool {
        self.terrain.has_cell(cell) && self.last_painted_scan[cell_index(self.terrain, cell)] == self.scan_number
    }

    /// Iterates over the level's cells that `area`, in the level's pixels, overlaps.
    ///
    /// The cells are counted against the scanner's limit on work, and this fails if that runs out.
    pub fn cells_in(&mut self, area: Rect) -> Result<impl Iterator<Item = IVec2> + use<>, Problem> {
        let min = (area.min / CELL_SIDE).floor().as_ivec2();
        let max = (area.max / CELL_SIDE).ceil().as_ivec2().max(min);
        let min = min.clamp(IVec2::ZERO, self.terrain.size());
        let max = max.clamp(IVec2::ZERO, self.terrain.size());
        self.work.spend((max - min).element_product())?;
        Ok((min.y..max.y).flat_map(move |row| (min.x..max.x).map(move |column| ivec2(column, row))))
    }

    /// Guesses which cells of terrain `layer` is a picture of. `is_called_backdrop` says that its name suggests none.
    ///
    /// A *surface* is a cell of ground with two empty cells above it.
    ///
    /// 1. The layer looks like a backdrop if it fills most of the air, or continues above most of the surfaces that it
    ///    paints.
    /// 2. It shows no terrain if it has parallax, or if it both looks like a backdrop and is called one.
    /// 3. If it isn't a backdrop, and paints many surfaces or little air, then all its tiles show the ground.
    /// 4. Otherwise it may mix ground with scenery, and only its tiles that are seldom in the air show the ground.
    ///
    /// boxhop draws any terrain that no layer shows, so that nothing solid is invisible.
    pub fn scan(&mut self, layer: &ArtLayer, is_called_backdrop: bool) -> Result<LayerCoverage, Problem> {
        let paint = self.find_paint(layer)?;
        let terrain = self.terrain;
        let painted_air = paint.cells.iter().filter(|&&cell| is_air(terrain, cell)).count();
        let surfaces = || paint.cells.iter().filter(|&&cell| is_surface(terrain, cell));
        let painted_surfaces = surfaces().count();
        // Grass may stick up one cell above the ground, so this looks two cells up.
        let overpainted_surfaces = surfaces().filter(|&&cell| self.is_painted(cell - 2 * IVec2::Y)).count();

        let fills_most_air = 2 * painted_air > self.total_air;
        let looks_like_backdrop = fills_most_air || 2 * overpainted_surfaces > painted_surfaces;
        if layer.has_parallax() || (looks_like_backdrop && is_called_backdrop) {
            return Ok(LayerCoverage { fills_most_air, ..LayerCoverage::default() });
        }

        let air_fraction = painted_air as f32 / paint.cells.len() as f32;
        let is_main_ground = 3 * painted_surfaces > self.total_surfaces;
        let is_all_ground = !looks_like_backdrop && (is_main_ground || air_fraction < 0.5);
        let usage_by_tile = count_tile_usage(terrain, &paint);
        let mut shown_cells = Vec::new();
        for (cell, tile) in &paint.tile_cells {
            let usage = usage_by_tile[tile];
            // A tile that is used only once may lie on terrain by chance, as a skull might lie on a mine.
            let is_deliberate = usage.total > 1.0 || is_main_ground;
            // On spikes, a tile shows them if at least half of its uses are on spikes. Elsewhere, steps 3 and 4 apply:
            // "seldom" means less than half as often as the whole layer.
            let shows_terrain = if terrain.stepped().get(*cell) == Tile::Spikes {
                is_deliberate && 2.0 * usage.on_spikes >= usage.total
            } else {
                is_all_ground || (is_deliberate && usage.in_air / usage.total < air_fraction / 2.0)
            };
            if shows_terrain {
                shown_cells.push(*cell);
            }
        }
        if !looks_like_backdrop {
            return Ok(LayerCoverage { fills_most_air, is_ground: is_all_ground, shown_cells });
        }

        // A backdrop counts as including the ground only if its ground tiles cover three quarters of its surfaces.
        let shown_surfaces = shown_cells.iter().filter(|&&cell| is_surface(terrain, cell)).count();
        let is_ground = 4 * shown_surfaces >= 3 * painted_surfaces.max(1);
        if !is_ground {
            shown_cells.clear();
        }
        Ok(LayerCoverage { fills_most_air, is_ground, shown_cells })
    }

    /// Starts a new scan, and finds the level's cells in which the tiles of `layer` have visible pixels.
    fn find_paint(&mut self, layer: &ArtLayer) -> Result<LayerPaint, Problem> {
        self.scan_number += 1;
        let mut paint = LayerPaint::default();
        let mut last_samples = FxHashMap::default();
        let mut result = Ok(());
        layer.for_each_visible(self.terrain.bounds().rect(), |placed, area| {
            if result.is_ok() {
                result = self.add_tile_paint(placed, area, &mut last_samples, &mut paint);
            }
        });
        result.map(|()| paint)
    }

    /// Adds to `paint` each cell of the level in which the tile `placed` has visible pixels. The tile is drawn over
    /// `area`, in the level's pixels.
    ///
    /// Sampling pixels is slow, and most copies of a tile sit in their cells in the same way. So `last_samples` caches
    /// one result for each tile: its box relative to the cell, and whether any pixel was visible.
    fn add_tile_paint(
        &mut self,
        placed: &PlacedTile,
        area: Rect,
        last_samples: &mut FxHashMap<TileAddress, (Rect, bool)>,
        paint: &mut LayerPaint,
    ) -> Result<(), Problem> {
        let tile = Arc::as_ptr(&placed.tile);
        for cell in self.cells_in(area)? {
            let area_in_cell = area.moved(cell.as_vec2() * -CELL_SIDE);
            let (sampled_area, is_visible) = last_samples.entry(tile).or_default();
            if *sampled_area != area_in_cell {
                *sampled_area = area_in_cell;
                *is_visible = has_visible_pixels(&placed.tile, area_in_cell);
            }
            if !*is_visible {
                continue;
            }
            if !self.is_painted(cell) {
                self.last_painted_scan[cell_index(self.terrain, cell)] = self.scan_number;
                paint.cells.push(cell);
            }
            paint.tile_cells.push((cell, tile));
        }
        Ok(())
    }
}

/// Counts, for each different tile in a layer's `paint`, the cells that it paints in all, in the air, and on spikes.
fn count_tile_usage(terrain: &Terrain, paint: &LayerPaint) -> FxHashMap<TileAddress, TileUsage> {
    let mut usage_by_tile: FxHashMap<TileAddress, TileUsage> = FxHashMap::default();
    for &(cell, tile) in &paint.tile_cells {
        let usage = usage_by_tile.entry(tile).or_default();
        usage.total += 1.0;
        usage.in_air += f32::from(is_air(terrain, cell));
        usage.on_spikes += f32::from(terrain.stepped().get(cell) == Tile::Spikes);
    }
    usage_by_tile
}

/// Returns whether `cell` is inside the level and holds nothing that the player can touch.
fn is_air(terrain: &Terrain, cell: IVec2) -> bool {
    // `stepped` turns slopes into whole cells. A material other than 0 is something such as water.
    let whole_cells = terrain.stepped();
    whole_cells.has_cell(cell) && whole_cells.get(cell) <= Tile::Decor && whole_cells.material(cell) == 0
}

/// Returns whether `cell` is solid or one-way ground with two empty cells above it.
fn is_surface(terrain: &Terrain, cell: IVec2) -> bool {
    terrain.stepped().get(cell) >= Tile::OneWay
        && is_air(terrain, cell - IVec2::Y)
        && is_air(terrain, cell - 2 * IVec2::Y)
}

/// Samples one cell on a 4 x 4 grid, and returns whether the first frame of `tile` is visible at any of those points.
///
/// `area` is the box that the tile is drawn in, in the level's pixels, relative to the cell's top left corner.
fn has_visible_pixels(tile: &AnimatedTile, area: Rect) -> bool {
    let decal = tile.frame_at(0);
    for y in SAMPLE_OFFSETS {
        for x in SAMPLE_OFFSETS {
            let point = vec2(x, y);
            if area.contains(point)
                && let Some(color) = decal.color_at(((point - area.min) / area.size()).as_dvec2())
                && f32::from(color.alpha()) * decal.tint.w >= MIN_VISIBLE_OPACITY
            {
                return true;
            }
        }
    }
    false
}
