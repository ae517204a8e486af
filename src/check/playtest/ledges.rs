//! Divides a level's ground into ledges. A *ledge* is a stretch of ground that the player can walk along without
//! jumping, and without passing spikes or a door.

use glam::{IVec2, ivec2};

use crate::check::declared::fixed_solids;
use crate::check::proof::grid::{SIDES, SpotFacts};
use crate::check::search::WaypointMap;
use crate::rules::{Area, GameState, Id, Phase, Solidity, TILE, cell_of};

/// The waypoint number that stands for every spot which has no waypoint.
const NO_WAYPOINT: usize = 0;

/// Identifies what the player is standing on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ledge {
    /// A ledge of the terrain, by its index in [`LedgeMap::ground`].
    Ground(u32),
    /// A scrap of ground in this cell that is too small to be a ledge, such as the edge of a tile beside spikes.
    Toehold([i32; 2]),
    /// A solid entity, such as a platform or a crate.
    Solid(Id),
    /// Not a real ledge, but the end of every route: the player has won.
    Goal,
}

/// The extent of one ledge of the terrain.
#[derive(Clone, Copy)]
pub struct GroundLedge {
    /// The box around all the spots in which the player can stand on it.
    pub bounds: Area,
    /// One of those spots.
    pub spot: IVec2,
}

/// All the ledges of a level's terrain, with a way to look up which one the player is on.
pub struct LedgeMap<'a> {
    waypoints: &'a WaypointMap<'a>,
    /// For each waypoint, the index of the ledge that it is on.
    ledge_of_waypoint: Vec<Option<u32>>,
    pub ground: Vec<GroundLedge>,
}

impl<'a> LedgeMap<'a> {
    /// Finds a level's ledges: the stretches of ground that the player can walk along without jumping. It groups
    /// neighbouring waypoints, which are the places that the search steers by.
    pub fn new(waypoints: &'a WaypointMap) -> Self {
        let mut map = Self { waypoints, ledge_of_waypoint: vec![None; waypoints.waypoints.len()], ground: Vec::new() };
        let mut is_unassigned = walkable_waypoints(waypoints);
        for number in 0..is_unassigned.len() {
            if is_unassigned[number] {
                map.add_ledge_containing(number, &mut is_unassigned);
            }
        }
        map
    }

    /// Adds one ledge, a stretch of ground that needs no jump. It flood-fills from the waypoint with the index `first`
    /// to every waypoint that the player can walk to.
    ///
    /// `is_unassigned` is true for each walkable waypoint that is on no ledge yet. Only those are taken, and they are
    /// set to false.
    fn add_ledge_containing(&mut self, first: usize, is_unassigned: &mut [bool]) {
        let grid = &self.waypoints.prover.grid;
        let is_sloped =
            |spot| grid.index(spot).is_some_and(|index| grid.facts(index).contains(SpotFacts::SHAPED_GROUND));
        let ledge_index = self.ground.len() as u32;
        let first_spot = grid.spot(self.waypoints.waypoints[first].spot as usize);
        let mut bounds = Area::of_cell(first_spot);
        let mut to_visit = vec![first_spot];
        is_unassigned[first] = false;
        while let Some(spot) = to_visit.pop() {
            self.ledge_of_waypoint[self.waypoints.waypoint_at(spot)] = Some(ledge_index);
            bounds = bounds.union(Area::of_cell(spot));
            for side in SIDES {
                // Walking changes the player's row only on a slope.
                let can_walk = side.y == 0 || is_sloped(spot) || is_sloped(spot + side);
                if can_walk && let Some(neighbour) = grid.neighbour(spot, side) {
                    let waypoint = self.waypoints.waypoint_of_spot(neighbour);
                    if is_unassigned[waypoint] {
                        is_unassigned[waypoint] = false;
                        to_visit.push(grid.spot(neighbour));
                    }
                }
            }
        }
        self.ground.push(GroundLedge { bounds, spot: first_spot });
    }

    /// Returns what the player is standing on, or `None` if they are in the air, are dead or have won.
    pub fn ledge_under_player(&self, state: &GameState) -> Option<Ledge> {
        let guy = state.guy();
        if !guy.grounded || !guy.is_playing() {
            return None;
        }
        let body = guy.body();
        // Feet that are off the tile grid and away from any slope must be on an entity, even if there is ground nearby.
        if let Some(index) = self.ground_ledge_at(body)
            && (body.max.y % TILE == 0 || state.level().terrain().has_shaped_ground(body.grown(IVec2::ONE)))
        {
            return Some(Ledge::Ground(index));
        }
        // The active entities are sorted by phase, with the solid ones first.
        let mut solids = state.active().iter().take_while(|entity| state.level().part(entity.id).phase <= Phase::Loose);
        match solids.find(|entity| entity.solidity != Solidity::None && body.rests_on(entity.body())) {
            Some(solid) => Some(Ledge::Solid(solid.id)),
            None => Some(Ledge::Toehold(body.standing_cell().into())),
        }
    }

    /// Returns the index of the terrain's ledge that is under the left foot of `body`, or else under the right foot.
    fn ground_ledge_at(&self, body: Area) -> Option<u32> {
        let left_foot = cell_of(ivec2(body.min.x, body.max.y - 1));
        let right_foot = cell_of(body.max - 1);
        // A spot is as wide as the player's body, and is named by its leftmost cell.
        let right_spot_column = (right_foot.x - self.waypoints.prover.grid.spot_size.x + 1).max(left_foot.x);
        let ledge_at = |spot| self.ledge_of_waypoint[self.waypoints.waypoint_at(spot)];
        ledge_at(left_foot).or_else(|| ledge_at(left_foot.with_x(right_spot_column)))
    }

    /// Returns the box that the player's centre should come down in to land safely on `ledge`. That is the ledge, less
    /// half a tile at each end.
    ///
    /// Returns `None` for the goal, and for a toehold, which is a scrap of ground too small to be a ledge.
    pub fn safe_landing_area(&self, ledge: Ledge, state: &GameState) -> Option<Area> {
        let area = match ledge {
            Ledge::Ground(index) => self.ground[index as usize].bounds,
            Ledge::Solid(id) => state.entity(id).body(),
            Ledge::Toehold(_) | Ledge::Goal => return None,
        };
        let margin = (area.size().x / 2).min(TILE / 2);
        Some(area.grown(ivec2(-margin, 0)))
    }
}

/// Returns, for each waypoint (a place that the search steers by), whether the player can walk there. It must be on
/// safe ground that isn't too steep, and not be blocked by a door or the like.
fn walkable_waypoints(waypoints: &WaypointMap) -> Vec<bool> {
    let grid = &waypoints.prover.grid;
    let mut is_walkable = Vec::new();
    for waypoint in &waypoints.waypoints {
        let facts = grid.facts(waypoint.spot as usize);
        is_walkable
            .push(facts.contains(SpotFacts::SAFE_GROUND) && !facts.intersects(SpotFacts::SPIKES | SpotFacts::STEEP));
    }
    for (_, area) in fixed_solids(waypoints.prover.start.level()) {
        for spot in grid.overlapping(area) {
            is_walkable[waypoints.waypoint_of_spot(spot)] = false;
        }
    }
    is_walkable[NO_WAYPOINT] = false;
    is_walkable
}
