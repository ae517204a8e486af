//! Which cells a layer of art has paint in, and whether that paint shows the terrain there or only lies behind it.

use std::sync::Arc;

use glam::{IVec2, ivec2, vec2};
use rustc_hash::FxHashMap;

use crate::engine::Rect;
use crate::format::map::limits::Quota;
use crate::rules::{AnimatedTile, Area, ArtLayer, PlacedTile, Problem, TILE, Terrain, Tile};

/// Where a cell is looked at, along each side, in its 16 pixels. The outer two find a thin ledge.
const SAMPLES: [f32; 4] = [1.5, 6.0, 10.0, 14.5];
/// Of 255. What is fainter shows nothing.
const LEAST_OPACITY: f32 = 48.0;

/// Looks at one layer after another.
pub struct CoverScan<'a> {
    terrain: &'a Terrain,
    /// For each cell, the count of the last layer that had paint in it.
    painted: Vec<u32>,
    count: u32,
    air: usize,
    footings: usize,
    work: Quota,
}

/// What one layer paints.
#[derive(Default)]
pub struct Cover {
    /// Whether it paints over half of the open air.
    pub fills_the_air: bool,
    /// Whether it is a picture of the terrain, for the most part.
    pub is_ground: bool,
    /// The cells whose terrain it shows.
    pub shows: Vec<IVec2>,
}

impl<'a> CoverScan<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        let painted = vec![0; terrain.size().element_product() as usize];
        let mut scan = Self { terrain, painted, count: 0, air: 0, footings: 0, work: Quota::SURVEYED_CELLS };
        scan.air = terrain.bounds().cells().filter(|&cell| scan.is_air(cell)).count();
        scan.footings = terrain.bounds().cells().filter(|&cell| scan.is_footing(cell)).count();
        scan
    }

    /// Whether the last layer had paint in `cell`.
    pub fn is_painted(&self, cell: IVec2) -> bool {
        self.terrain.has_cell(cell) && self.painted[index(self.terrain, cell)] == self.count
    }

    /// The cells of `area` that are in the level.
    pub fn cells(&mut self, area: Rect) -> Result<impl Iterator<Item = IVec2> + use<>, Problem> {
        let [min, max] = [(area.min / 16.0).floor(), (area.max / 16.0).ceil()].map(|corner| corner.as_ivec2());
        let [min, max] = [min, max.max(min)].map(|corner| corner.clamp(IVec2::ZERO, self.terrain.size()));
        self.work.spend((max - min).element_product())?;
        Ok((min.y..max.y).flat_map(move |row| (min.x..max.x).map(move |column| ivec2(column, row))))
    }

    /// `is_called_backdrop` is what the layer's name says.
    pub fn layer(&mut self, layer: &ArtLayer, is_called_backdrop: bool) -> Result<Cover, Problem> {
        let (cells, dabs) = self.paint(layer)?;
        let count = |holds: &dyn Fn(IVec2) -> bool| cells.iter().filter(|&&cell| holds(cell)).count();
        let (air, footings) = (count(&|cell| self.is_air(cell)), count(&|cell| self.is_footing(cell)));
        let fills_the_air = 2 * air > self.air;
        // Ground ends at its surface, with a tuft at most. A backdrop goes on above it.
        let overtopped = count(&|cell| self.is_footing(cell) && self.is_painted(cell - 2 * IVec2::Y));
        let is_backdrop = fills_the_air || 2 * overtopped > footings;
        if layer.has_parallax() || is_backdrop && is_called_backdrop {
            return Ok(Cover { fills_the_air, ..Cover::default() });
        }
        let (tallies, air_share) = (self.tallies(&dabs), air as f32 / cells.len() as f32);
        let is_main_ground = 3 * footings > self.footings;
        let is_all_ground = !is_backdrop && (is_main_ground || air_share < 0.5);
        let shows = dabs.iter().filter(|(cell, motif)| {
            let Tally { all, in_air, on_spikes } = tallies[motif];
            // A skull that happens to lie where a mine is doesn't show the mine.
            let is_no_chance = all > 1.0 || is_main_ground;
            match self.terrain.stepped().get(*cell) {
                Tile::Spikes => is_no_chance && 2.0 * on_spikes >= all,
                // One layer may hold the ground and more. The ground is then the tiles that are seldom in the air.
                _ => is_all_ground || is_no_chance && in_air / all < air_share / 2.0,
            }
        });
        let mut shows: Vec<IVec2> = shows.map(|&(cell, _)| cell).collect();
        let shown_footings = shows.iter().filter(|&&cell| self.is_footing(cell)).count();
        let is_ground = if is_backdrop { 4 * shown_footings >= 3 * footings.max(1) } else { is_all_ground };
        shows.retain(|_| is_ground || !is_backdrop);
        Ok(Cover { fills_the_air, is_ground, shows })
    }

    fn tallies(&self, dabs: &[Dab]) -> FxHashMap<*const AnimatedTile, Tally> {
        let mut tallies = FxHashMap::<_, Tally>::default();
        for &(cell, motif) in dabs {
            let tally = tallies.entry(motif).or_default();
            tally.all += 1.0;
            tally.in_air += f32::from(self.is_air(cell));
            tally.on_spikes += f32::from(self.terrain.stepped().get(cell) == Tile::Spikes);
        }
        tallies
    }

    /// Each cell that the layer has paint in, once; and once for each motif there.
    fn paint(&mut self, layer: &ArtLayer) -> Result<(Vec<IVec2>, Vec<Dab>), Problem> {
        self.count += 1;
        let (mut cells, mut dabs, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
        // Most tiles lie in their cells just as the last of their sort did.
        let mut last = FxHashMap::<*const AnimatedTile, (Rect, bool)>::default();
        layer.for_each_visible(self.terrain.bounds().rect(), |placed, area| match self.cells(area) {
            Err(problem) => outcome = Err(problem),
            Ok(_) if outcome.is_err() => {}
            Ok(within) => within.for_each(|cell| {
                let (motif, area) = (Arc::as_ptr(&placed.tile), area.moved(cell.as_vec2() * -16.0));
                let known = last.entry(motif).or_default();
                if known.0 != area {
                    *known = (area, has_paint(placed, area));
                }
                if known.1 {
                    cells.extend((!self.is_painted(cell)).then_some(cell));
                    self.painted[index(self.terrain, cell)] = self.count;
                    dabs.push((cell, motif));
                }
            }),
        });
        outcome.map(|()| (cells, dabs))
    }

    fn is_air(&self, cell: IVec2) -> bool {
        let terrain = self.terrain.stepped();
        terrain.has_cell(cell) && terrain.get(cell) <= Tile::Decor && terrain.material(cell) == 0
    }

    fn is_footing(&self, cell: IVec2) -> bool {
        self.terrain.stepped().get(cell) >= Tile::OneWay && (1..=2).all(|up| self.is_air(cell - up * IVec2::Y))
    }
}

type Dab = (IVec2, *const AnimatedTile);

/// The cells that one motif has paint in.
#[derive(Clone, Copy, Default)]
struct Tally {
    all: f32,
    in_air: f32,
    on_spikes: f32,
}

pub fn index(terrain: &Terrain, cell: IVec2) -> usize {
    (cell.y * terrain.size().x + cell.x) as usize
}

/// Whether a picture in `area` has paint in the cell at zero.
fn has_paint(placed: &PlacedTile, area: Rect) -> bool {
    let decal = placed.tile.frame_at(0);
    let points = SAMPLES.into_iter().flat_map(|y| SAMPLES.map(|x| vec2(x, y))).filter(|&point| area.contains(point));
    let mut colors = points.filter_map(|point| decal.color_at(((point - area.min) / area.size()).as_dvec2()));
    colors.any(|color| f32::from(color.0[3]) * decal.tint.w >= LEAST_OPACITY)
}

/// For each cell, whether it has terrain that would be met and not seen. Empty if none has.
pub fn bare(terrain: &Terrain, shown: &[bool]) -> Vec<bool> {
    let is_shown = |cell| terrain.has_cell(cell) && shown[index(terrain, cell)];
    // A box that was drawn by hand overhangs its picture a little.
    let has_unseen_shape = |cell: IVec2| {
        let ninths = (0..9).map(|it| Area::new(cell * TILE + ivec2(it % 3, it / 3) * TILE / 3, IVec2::splat(TILE / 3)));
        let mut far_from_art = ninths.filter(|ninth| !ninth.grown(IVec2::splat(TILE / 6)).cells().any(is_shown));
        let sorts = [Tile::Solid, Tile::OneWay, Tile::Spikes];
        far_from_art.any(|ninth| sorts.iter().any(|&tile| terrain.touches_shape(ninth.grown(IVec2::splat(4)), tile)))
    };
    let is_unseen = |cell: IVec2| {
        let is_shaped = || terrain.shapes_near(Area::of_cell(cell).grown(IVec2::splat(4))).next().is_some();
        let is_whole = terrain.get(cell) > Tile::Decor || terrain.material(cell) != 0;
        !is_shown(cell) && (is_whole || is_shaped() && has_unseen_shape(cell))
    };
    // Many maps leave the inside of their ground blank, where he can never be.
    let round = |cell: IVec2| [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|side| cell + side).into_iter();
    let is_open = |cell| terrain.has_cell(cell) && terrain.stepped().get(cell) != Tile::Solid;
    let is_exposed = |cell| is_open(cell) || round(cell).any(is_open);
    let mut found: Vec<IVec2> = terrain.bounds().cells().filter(|&cell| is_unseen(cell) && is_exposed(cell)).collect();
    let mut bare = vec![false; if found.is_empty() { 0 } else { shown.len() }];
    found.iter().for_each(|&cell| bare[index(terrain, cell)] = true);
    while let Some(cell) = found.pop() {
        for next in round(cell).filter(|&next| terrain.has_cell(next)) {
            if !bare[index(terrain, next)] && is_unseen(next) {
                bare[index(terrain, next)] = true;
                found.push(next);
            }
        }
    }
    bare
}
