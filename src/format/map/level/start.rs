//! Chooses where the player starts in a map that marks no start.

use std::collections::VecDeque;

use glam::{IVec2, ivec2};

use crate::format::map::words::GOAL;
use crate::rules::{Area, LevelSpec, Terrain, Tile, can_stand_in, cell_of, units};

/// A narrower ledge is more likely the top of a wall than a place to start.
const MIN_LEDGE_WIDTH: i32 = 3;

/// Returns a cell to start in. It is in the space that holds the goal, or else in the largest space.
///
/// Most levels run from left to right, so it is on the leftmost ledge, unless the goal is in the left half of the level.
/// Then it is on the ledge from which the way to the goal is longest.
pub fn guess_start(spec: &LevelSpec) -> Option<IVec2> {
    let terrain = &spec.terrain;
    let [width, height] = spec.tuning.body.map(|tiles| units(tiles.clamp(0.125, 32.0)));
    let first_room = terrain.rooms().first().map_or(terrain.bounds(), |room| room.area);
    let places: Vec<IVec2> =
        first_room.cells().filter(|&cell| can_stand_in(terrain, cell, ivec2(width, height))).collect();

    let goal = spec.things.iter().find(|thing| thing.kind == GOAL && thing.area != spec.right_edge_goal_area());
    let mut spaces = Spaces::new(terrain);
    let goal_space = goal.map(|goal| spaces.explore_from(goal.area));
    let mut main_space = goal_space.filter(|&space| places.iter().any(|&cell| spaces.space_of(cell) == Some(space)));
    let goes_left = main_space.is_some() && goal.is_some_and(|goal| goal.area.centre().x < terrain.bounds().centre().x);
    if main_space.is_none() {
        for &cell in &places {
            spaces.explore_from(Area::of_cell(cell));
        }
        main_space = places.iter().filter_map(|&cell| spaces.space_of(cell)).max_by_key(|&space| spaces.sizes[space]);
    }

    let is_on_wide_ledge = |cell: IVec2| {
        let is_place = |step: i32| can_stand_in(terrain, cell + IVec2::X * step, ivec2(width, height));
        (1..MIN_LEDGE_WIDTH).all(is_place) || (1..MIN_LEDGE_WIDTH).all(|step| is_place(-step))
    };
    let in_main_space = places.into_iter().filter(|&cell| spaces.space_of(cell) == main_space);
    in_main_space.min_by_key(|&cell| {
        let nearness_to_goal = if goes_left { -spaces.distance_of(cell) } else { 0 };
        (!is_on_wide_ledge(cell), nearness_to_goal, cell.x, cell.y)
    })
}

/// The connected areas of a level that aren't solid, as far as they have been explored.
struct Spaces<'a> {
    terrain: &'a Terrain,
    /// For each cell, row by row, the index of its space and the steps to it from where that space was first entered.
    cells: Vec<Option<(u32, i32)>>,
    /// The number of cells in each space.
    sizes: Vec<usize>,
}

impl<'a> Spaces<'a> {
    fn new(terrain: &'a Terrain) -> Self {
        Self {
            terrain: terrain.stepped(),
            cells: vec![None; terrain.size().element_product() as usize],
            sizes: Vec::new(),
        }
    }

    fn index_of(&self, cell: IVec2) -> usize {
        (cell.y * self.terrain.size().x + cell.x) as usize
    }

    fn space_of(&self, cell: IVec2) -> Option<usize> {
        self.cells[self.index_of(cell)].map(|(space, _)| space as usize)
    }

    fn distance_of(&self, cell: IVec2) -> i32 {
        self.cells[self.index_of(cell)].map_or(0, |(_, distance)| distance)
    }

    /// Searches breadth first from the middle and the top left corner of `origin`, and returns the index of the new space.
    fn explore_from(&mut self, origin: Area) -> usize {
        let space = self.sizes.len();
        let mut size = 0;
        let mut queue = VecDeque::from([(cell_of(origin.centre()), 0), (cell_of(origin.min), 0)]);
        while let Some((cell, distance)) = queue.pop_front() {
            if !self.terrain.has_cell(cell) || self.terrain.get(cell) == Tile::Solid || self.space_of(cell).is_some() {
                continue;
            }
            let index = self.index_of(cell);
            self.cells[index] = Some((space as u32, distance));
            size += 1;
            queue.extend([IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|side| (cell + side, distance + 1)));
        }
        self.sizes.push(size);
        space
    }
}
