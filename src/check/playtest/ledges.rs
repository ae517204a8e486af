//! Names the places where the player can be between flights.
//!
//! A *footing* is whatever holds the player up or throws them: a ledge, a platform, a ladder, water or a spring. A
//! *ledge* is a stretch of ground that the player can walk along without jumping, and without passing spikes, a door or
//! the track of a saw. A *place* is a piece of a footing, a few tiles long.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap;

use crate::check::declared::{fixed_solids, moving_axes};
use crate::check::proof::grid::{SIDES, SpotFacts};
use crate::check::search::WaypointMap;
use crate::rules::{Aid, Area, GameState, Guy, Id, Level, Mode, Part, Range, Solidity, Status, TILE, cell_of};

/// The waypoint number that stands for every spot which has no waypoint.
const NO_WAYPOINT: usize = 0;
/// A ledge is cut into equal places of at most this length.
const PLACE_LENGTH: i32 = 6 * TILE;
/// Ladders, water and the paths of platforms are cut into places of this size.
const BLOCK_SIZE: IVec2 = IVec2::new(4 * TILE, 3 * TILE);

/// What holds the player up, or has just thrown them. An edit elsewhere in the level doesn't change its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Footing {
    /// A ledge of the terrain, by the box round the cells in which the player can stand on it.
    Ledge(Area),
    /// A scrap of ground in this cell that is no ledge, such as the sill of an open door.
    Toehold(IVec2),
    /// A solid entity, such as a platform or a crate. A row of blocks goes by the first of them.
    Solid(Id),
    /// A ladder in this column.
    Ladder(i32),
    Water,
    /// A spring or an enemy that has thrown the player in this very tick. A row of springs goes by the first of them.
    Bounce(Id),
    /// Not a real footing, but the end of every route: the player has won.
    Goal,
}

/// A piece of a footing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub footing: Footing,
    /// Which piece of the footing it is.
    piece: IVec2,
    pub safety: Safety,
}

/// Whether the player can take their time in a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Safety {
    /// The player can stop here.
    Safe,
    /// The player can't keep still here, as on a crumbling block or a spring, but may arrive in any way.
    Unsteady,
    /// The player only passes through, as under a saw or off an enemy's head, so how they arrive decides how they leave.
    Passing,
}

impl Place {
    pub const GOAL: Self = Self { footing: Footing::Goal, piece: IVec2::ZERO, safety: Safety::Safe };

    /// Returns the place of a player who is in `cell` with no footing, as at a start in mid-air.
    pub fn in_the_air(cell: IVec2) -> Self {
        Self { footing: Footing::Toehold(cell), piece: IVec2::ZERO, safety: Safety::Unsteady }
    }
}

/// One ledge of the terrain.
#[derive(Clone, Copy)]
pub struct Ledge {
    pub bounds: Area,
    /// One of the spots in which the player can stand on it.
    pub spot: IVec2,
    /// Whether a saw or a platform passes through it.
    pub is_swept: bool,
}

/// All the footings of a level, with a way to look up which one the player is on.
pub struct LedgeMap<'a> {
    waypoints: &'a WaypointMap<'a>,
    /// For each waypoint, the index of the ledge that it is on.
    ledge_of_waypoint: Vec<Option<u32>>,
    pub ledges: Vec<Ledge>,
    /// For each entity that never moves, the first of the row of like entities that it is in, and that row's box.
    rows: FxHashMap<Id, (Id, Area)>,
}

impl<'a> LedgeMap<'a> {
    pub fn new(waypoints: &'a WaypointMap) -> Self {
        let level = waypoints.prover.start.level();
        let ledge_of_waypoint = vec![None; waypoints.waypoints.len()];
        let mut map = Self { waypoints, ledge_of_waypoint, ledges: Vec::new(), rows: rows_of_entities(level) };
        let mut is_unassigned = walkable_waypoints(waypoints);
        let is_swept = swept_waypoints(waypoints);
        for number in 0..is_unassigned.len() {
            if is_unassigned[number] {
                map.add_ledge_containing(number, &mut is_unassigned, &is_swept);
            }
        }
        map
    }

    /// Adds the ledge of the waypoint `first`, by a flood fill over the waypoints for which `is_unassigned` is true.
    fn add_ledge_containing(&mut self, first: usize, is_unassigned: &mut [bool], is_swept: &[bool]) {
        let grid = &self.waypoints.prover.grid;
        let is_sloped =
            |spot| grid.index(spot).is_some_and(|index| grid.facts(index).contains(SpotFacts::SHAPED_GROUND));
        let first_spot = grid.spot(self.waypoints.waypoints[first].spot as usize);
        let mut bounds = Area::of_cell(first_spot);
        let mut to_visit = vec![first_spot];
        is_unassigned[first] = false;
        while let Some(spot) = to_visit.pop() {
            self.ledge_of_waypoint[self.waypoints.waypoint_at(spot)] = Some(self.ledges.len() as u32);
            bounds = bounds.union(Area::of_cell(spot));
            for side in SIDES {
                // Walking changes the player's row only on a slope.
                let can_walk = side.y == 0 || is_sloped(spot) || is_sloped(spot + side);
                if can_walk && let Some(neighbour) = grid.neighbour(spot, side) {
                    let waypoint = self.waypoints.waypoint_of_spot(neighbour);
                    if is_unassigned[waypoint] && is_swept[waypoint] == is_swept[first] {
                        is_unassigned[waypoint] = false;
                        to_visit.push(grid.spot(neighbour));
                    }
                }
            }
        }
        self.ledges.push(Ledge { bounds, spot: first_spot, is_swept: is_swept[first] });
    }

    /// Returns where the player is, or `None` if they are in flight or dead.
    #[inline]
    pub fn place_of(&self, state: &GameState) -> Option<Place> {
        match state.status() {
            Status::Won => Some(Place::GOAL),
            Status::Dead => None,
            Status::Playing if state.guy().grounded => Some(self.place_on_ground(state)),
            Status::Playing => self.place_off_ground(state),
        }
    }

    fn place_on_ground(&self, state: &GameState) -> Place {
        let body = state.guy().body();
        // Feet that are off the tile grid and away from any slope must be on an entity, even if there is ground nearby.
        if let Some(ledge) = self.ledge_under(body)
            && (body.max.y % TILE == 0 || state.level().terrain().has_shaped_ground(body.grown(IVec2::ONE)))
        {
            let safety = if ledge.is_swept { Safety::Passing } else { Safety::Safe };
            return Place { footing: Footing::Ledge(ledge.bounds), piece: piece_along(ledge.bounds, body), safety };
        }
        let Some(solid) = state
            .near(body.strip_below())
            .find(|entity| entity.solidity != Solidity::None && body.rests_on(entity.body()))
        else {
            return Place { footing: Footing::Toehold(body.standing_cell()), piece: IVec2::ZERO, safety: Safety::Safe };
        };
        let gives_way = state.level().part(solid.id).declared.waits_for_feet;
        let safety = if gives_way { Safety::Unsteady } else { Safety::Safe };
        match self.rows.get(&solid.id) {
            Some(&(first, row)) => Place { footing: Footing::Solid(first), piece: piece_along(row, body), safety },
            None => Place { footing: Footing::Solid(solid.id), piece: solid.position / BLOCK_SIZE, safety },
        }
    }

    fn place_off_ground(&self, state: &GameState) -> Option<Place> {
        let guy = state.guy();
        if matches!(guy.mode, Mode::BOUNCE | Mode::THROWN) && state.age(guy.since) == 0 {
            return self.place_of_bounce(state);
        }
        let grid = &self.waypoints.prover.grid;
        let cell = cell_of(guy.body().centre());
        let facts = grid.facts(grid.index(grid.spot_of(guy.body()))?);
        let piece = guy.body().centre() / BLOCK_SIZE;
        let holds_on = state.age(guy.stamps[Guy::FOOTING_STAMP]) == 0 && !matches!(guy.mode, Mode::FALL | Mode::JUMP);
        if holds_on && let Some(x) = state.level().terrain().ladder_at(guy.body(), guy.forward()) {
            Some(Place { footing: Footing::Ladder(x / TILE), piece: piece.with_x(0), safety: Safety::Safe })
        } else if facts.contains(SpotFacts::SWIM) && state.level().terrain().material(cell) != 0 {
            Some(Place { footing: Footing::Water, piece, safety: Safety::Unsteady })
        } else {
            None
        }
    }

    /// Returns the place of a player who has just been thrown, if an entity beside them has done it.
    fn place_of_bounce(&self, state: &GameState) -> Option<Place> {
        let level = state.level();
        let guy = state.guy();
        let touched = guy.swept_area().grown(IVec2::splat(TILE / 2));
        let throwers = state.near(touched).filter(|entity| {
            matches!(level.part(entity.id).declared.aid, Aid::Lift(_) | Aid::Push(_)) && entity.body().overlaps(touched)
        });
        let thrower = throwers.min_by_key(|entity| entity.body().centre().manhattan_distance(guy.body().centre()))?;
        Some(match self.rows.get(&thrower.id) {
            Some(&(first, _)) => {
                Place { footing: Footing::Bounce(first), piece: IVec2::ZERO, safety: Safety::Unsteady }
            }
            None => {
                let piece = thrower.position / BLOCK_SIZE;
                Place { footing: Footing::Bounce(thrower.id), piece, safety: Safety::Passing }
            }
        })
    }

    /// Returns the ledge that is under the left foot of `body`, or else under the right foot.
    fn ledge_under(&self, body: Area) -> Option<&Ledge> {
        let left_foot = cell_of(ivec2(body.min.x, body.max.y - 1));
        let right_foot = cell_of(body.max - 1);
        // A spot is as wide as the player's body, and is named by its leftmost cell.
        let right_spot_column = (right_foot.x - self.waypoints.prover.grid.spot_size.x + 1).max(left_foot.x);
        let left = self.ledge_at(left_foot);
        let right = self.ledge_at(left_foot.with_x(right_spot_column));
        // One foot in a saw's way is enough to be in danger.
        right.filter(|ledge| ledge.is_swept).or(left).or(right)
    }

    /// Returns the ledge that the player stands on in the grid spot `spot`, if there is one.
    pub fn ledge_at(&self, spot: IVec2) -> Option<&Ledge> {
        Some(&self.ledges[self.ledge_of_waypoint[self.waypoints.waypoint_at(spot)]? as usize])
    }

    /// Returns whether the entity `id` is a footing that never moves.
    pub fn is_fixed(&self, id: Id) -> bool {
        self.rows.contains_key(&id)
    }

    /// Returns the first entity of the row that the entity `id` is in, and that row's box. For an entity that moves, it
    /// returns `id` and its box in `state`.
    pub fn row_of(&self, id: Id, state: &GameState) -> (Id, Area) {
        self.rows.get(&id).copied().unwrap_or((id, state.entity(id).body()))
    }

    /// Returns a box round all of `footing`, which the player is on in `state`.
    pub fn bounds_of(&self, footing: Footing, state: &GameState) -> Area {
        match footing {
            Footing::Ledge(bounds) => bounds,
            Footing::Solid(id) | Footing::Bounce(id) => self.row_of(id, state).1,
            _ => state.guy().body(),
        }
    }

    /// Returns a box round `place`, which the player is in in `state`.
    pub fn area_of(&self, place: Place, state: &GameState) -> Area {
        let Footing::Ledge(bounds) = place.footing else { return self.bounds_of(place.footing, state) };
        let length = bounds.size().x / piece_count(bounds);
        Area::new(bounds.min + place.piece * length, bounds.size().with_x(length))
    }
}

fn piece_count(bounds: Area) -> i32 {
    (bounds.size().x - 1) / PLACE_LENGTH + 1
}

/// Returns which of the equal pieces of the box `bounds` holds the middle of `body`, counting from the left.
fn piece_along(bounds: Area, body: Area) -> IVec2 {
    let count = piece_count(bounds);
    ivec2(((body.centre().x - bounds.min.x) / (bounds.size().x / count)).clamp(0, count - 1), 0)
}

/// Groups the entities that never move into rows of one kind that stand side by side, as the blocks of a bridge do.
fn rows_of_entities(level: &Level) -> FxHashMap<Id, (Id, Area)> {
    let is_fixed_footing = |part: &&Part| {
        matches!(part.declared.aid, Aid::Footing | Aid::Lift(_) | Aid::Push(_))
            && matches!(part.declared.range, Range::Within(range) if !moving_axes(part, range).any())
    };
    let mut parts: Vec<&Part> = level.parts().iter().filter(is_fixed_footing).collect();
    parts.sort_by_key(|part| (part.entity.position.y, part.entity.position.x));
    let are_side_by_side = |left: &&Part, right: &&Part| {
        let gap = right.entity.position - left.entity.position - IVec2::X * left.entity.size.x;
        left.kind == right.kind && left.declared.aid == right.declared.aid && gap.y == 0 && gap.x < TILE / 2
    };
    let mut rows = FxHashMap::default();
    for row in parts.chunk_by(are_side_by_side) {
        let bounds = row[0].entity.body().union(row[row.len() - 1].entity.body());
        rows.extend(row.iter().map(|part| (part.entity.id, (row[0].entity.id, bounds))));
    }
    rows
}

/// Returns, for each waypoint, whether the player can walk there. It must be on safe ground that isn't too steep, and
/// not be blocked by a door or the like.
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

/// Returns, for each waypoint, whether something dangerous that follows a track, such as a saw, may pass through it.
fn swept_waypoints(waypoints: &WaypointMap) -> Vec<bool> {
    let mut is_swept = vec![false; waypoints.waypoints.len()];
    for part in waypoints.prover.start.level().parts() {
        let follows_a_track = part.declared.top_speed != IVec2::MAX;
        if let Range::Within(range) = part.declared.range
            && follows_a_track
            && !part.declared.is_harmless
            && part.entity.solidity != Solidity::OneWay
        {
            for spot in waypoints.prover.grid.overlapping(range) {
                is_swept[waypoints.waypoint_of_spot(spot)] = true;
            }
        }
    }
    is_swept
}
