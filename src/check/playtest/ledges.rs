//! Names what he stands on. A *ledge* is ground that he can walk along with no jump, spikes or door on the way.

use glam::{IVec2, ivec2};

use crate::check::declared::{moving_axes, solids_with_ranges};
use crate::check::proof::grid::{SIDES, SpotFacts};
use crate::check::search::WaypointMap;
use crate::rules::{Area, GameState, Id, Phase, Solidity, TILE, cell_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ledge {
    /// By its number.
    Ground(u32),
    /// Too little ground to have one, as beside spikes: by its cell.
    Toehold([i32; 2]),
    Solid(Id),
    /// He has won.
    Goal,
}

pub struct Ledges<'a> {
    places: &'a WaypointMap<'a>,
    /// For each place, one more than the number of its ledge, or 0.
    numbers: Vec<u32>,
    /// For each ledge, the box round its spots, and one of them.
    pub all: Vec<(Area, IVec2)>,
}

impl<'a> Ledges<'a> {
    pub fn new(places: &'a WaypointMap) -> Self {
        let (grid, level) = (&places.prover.grid, places.prover.start.level());
        let mut is_open: Vec<bool> = places
            .waypoints
            .iter()
            .map(|it| {
                grid.facts(it.spot as usize) & (SpotFacts::SAFE_GROUND | SpotFacts::SPIKES | SpotFacts::STEEP)
                    == SpotFacts::SAFE_GROUND
            })
            .collect();
        for (_, range) in solids_with_ranges(level).filter(|&(part, range)| !moving_axes(part, range).any()) {
            grid.overlapping(range).for_each(|spot| is_open[places.waypoint_of_spot(spot)] = false);
        }
        is_open[0] = false;
        let mut ledges = Self { places, numbers: vec![0; places.waypoints.len()], all: Vec::new() };
        for first in 1..places.waypoints.len() {
            if !std::mem::take(&mut is_open[first]) {
                continue;
            }
            let first = grid.spot(places.waypoints[first].spot as usize);
            let (mut stack, mut whole) = (vec![first], Area::of_cell(first));
            while let Some(spot) = stack.pop() {
                (ledges.numbers[places.waypoint_at(spot)], whole) =
                    (ledges.all.len() as u32 + 1, whole.union(Area::of_cell(spot)));
                let is_sloped =
                    |spot| grid.index(spot).is_some_and(|it| grid.facts(it).contains(SpotFacts::SHAPED_GROUND));
                let joins = |side: &IVec2| side.y == 0 || is_sloped(spot) || is_sloped(spot + side);
                let beside = SIDES.into_iter().filter(joins).filter_map(|side| grid.neighbour(spot, side));
                stack.extend(
                    beside
                        .filter(|&next| std::mem::take(&mut is_open[places.waypoint_of_spot(next)]))
                        .map(|it| grid.spot(it)),
                );
            }
            ledges.all.push((whole, first));
        }
        ledges
    }

    /// What he stands on, if he does.
    pub fn under(&self, state: &GameState) -> Option<Ledge> {
        let body = Some(state.guy()).filter(|guy| guy.grounded && guy.is_playing())?.body();
        let (first, last) = (cell_of(ivec2(body.min.x, body.max.y - 1)), cell_of(body.max - 1));
        let columns = [first.x, (last.x - self.places.prover.grid.spot_size.x + 1).max(first.x)];
        let number =
            columns.into_iter().find_map(|x| self.numbers[self.places.waypoint_at(first.with_x(x))].checked_sub(1));
        let is_on_terrain =
            || body.max.y % TILE == 0 || state.level().terrain().has_shaped_ground(body.grown(IVec2::ONE));
        let solid = || {
            let solids = state.active().iter().take_while(|it| state.level().part(it.id).phase <= Phase::Loose);
            solids
                .filter(|it| it.solidity != Solidity::None)
                .find(|it| body.rests_on(it.body()))
                .map(|it| Ledge::Solid(it.id))
        };
        (number.filter(|_| is_on_terrain()).map(Ledge::Ground))
            .or_else(solid)
            .or(Some(Ledge::Toehold(body.standing_cell().into())))
    }

    /// The box that his middle should come down in, to be well on `ledge`.
    pub fn landing(&self, ledge: Ledge, state: &GameState) -> Option<Area> {
        let area = match ledge {
            Ledge::Ground(number) => self.all[number as usize].0,
            Ledge::Solid(id) => state.entity(id).body(),
            Ledge::Toehold(_) | Ledge::Goal => return None,
        };
        Some(area.grown(IVec2::NEG_X * (area.size().x / 2).min(TILE / 2)))
    }
}
