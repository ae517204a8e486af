//! A distance field: the estimated ticks from each node of a [`NavigationGraph`] to the nearest target.

use glam::{IVec2, ivec2};

use super::graph::{BOARDING_TICKS, CHEAT_TICKS, NavigationGraph, WaypointFeatures};
use super::waypoints::{NO_WAYPOINT, WaypointMap};
use crate::check::budget::Budget;
use crate::check::options::Limit;
use crate::rules::{Area, GameState, TILE, cell_of};

/// The ticks added for a player who needs more of a flight than the jump model says that they have left.
const OVERREACH_TICKS: u32 = 200;
/// The number of buckets in the priority queue. It is more than any one edge adds to a packed distance.
const BUCKETS: usize = 6 * CHEAT_TICKS as usize;
/// The estimate of how far the player can still rise is capped at this, so that it can't overflow.
const MAX_RISE: i64 = 1 << 24;

/// A distance as it is stored: twice the ticks, plus 1 if the way cheats.
type PackedDistance = u32;
/// The packed distance of a node from which no way leads to a target.
const UNREACHABLE: PackedDistance = u32::MAX;

/// Converts `ticks` to a distance as it is stored. The lowest bit is left clear, which says that the way is *honest*:
/// it needs no move that the navigation graph thinks impossible.
const fn packed(ticks: u32) -> PackedDistance {
    2 * ticks
}

/// How far the player is from a target. Any honest way sorts before any way that cheats.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    /// Whether the way needs a move that the navigation graph thinks the player can't make.
    pub cheats: bool,
    pub ticks: u32,
}

impl Distance {
    /// Decodes a stored distance, which is twice the ticks, plus 1 if the way needs a move that seems impossible.
    /// Returns `None` if no way leads to a target.
    fn unpack(packed: PackedDistance) -> Option<Self> {
        (packed != UNREACHABLE).then_some(Self { ticks: packed / 2, cheats: packed % 2 == 1 })
    }
}

/// A node whose distance is known before Dijkstra's algorithm runs. Seeds sort by their distance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DistanceSeed {
    distance: PackedDistance,
    waypoint: u32,
    stage: u32,
}

/// The distance from every node of a navigation graph to the nearest of some targets.
pub struct DistanceField {
    graph: NavigationGraph,
    /// For each waypoint in turn, the distance in each of its stages.
    distances: Vec<PackedDistance>,
}

impl DistanceField {
    /// Estimates the ticks from every node of `graph` to the nearest of the boxes `targets`, to guide the search. A
    /// node is a waypoint (a place on the grid) together with a stage (how far through a jump the player is, or
    /// standing).
    pub fn new(map: &WaypointMap, graph: NavigationGraph, targets: &[Area], budget: Budget) -> Result<Self, Limit> {
        let stage_count = graph.stage_count();
        let own_bytes = graph.features.len() * stage_count * size_of::<PackedDistance>();
        budget.allows_bytes(map.bytes() + graph.bytes() + own_bytes)?;

        let mut seeds = Vec::new();
        for spot in targets.iter().flat_map(|&area| map.prover.grid.touching(area)) {
            let waypoint = map.waypoint_of_spot(spot);
            if waypoint != NO_WAYPOINT {
                let waypoint = waypoint as u32;
                seeds.extend((0..stage_count as u32).map(|stage| DistanceSeed { distance: 0, waypoint, stage }));
            }
        }
        let mut distances = dijkstra(map, &graph, &seeds, true, budget)?;

        // A player on their feet can wait for a moving solid, but one in the air can't. So keep the distances of the
        // nodes where a flight begins, and work out the rest again as if no moving solid could be landed on.
        if !map.timetable.solids.is_empty() {
            for waypoint in 1..map.waypoints.len() {
                for stage in graph.take_off_stages(map, waypoint) {
                    let distance = distances[waypoint * stage_count + stage];
                    if distance != UNREACHABLE {
                        seeds.push(DistanceSeed { distance, waypoint: waypoint as u32, stage: stage as u32 });
                    }
                }
            }
            seeds.sort_unstable();
            distances = dijkstra(map, &graph, &seeds, false, budget)?;
        }
        Ok(Self { graph, distances })
    }

    /// Returns about how much memory the field and its graph take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.distances[..]) + self.graph.bytes()
    }

    /// Estimates how far the player in `state` is from the nearest target. Returns `None` if no way leads there.
    ///
    /// It looks up the player's place at the stage of a jump that best matches their motion. In the air, it also tries
    /// each landing that they could make on a moving solid.
    pub fn distance(&self, map: &WaypointMap, state: &GameState) -> Option<Distance> {
        let graph = &self.graph;
        let guy = state.guy();
        let stage = graph.jump.stage_of_player(guy.velocity.y, self.rows_left_to_rise(state));
        let standing = graph.standing_stage();
        let mut best = self.best_near(map, guy.body(), |features, distances| {
            let has_footing = guy.grounded
                || features.contains(WaypointFeatures::WATER)
                || (guy.velocity.y <= 0 && features.contains(WaypointFeatures::CLIMBABLE));
            let if_standing = if has_footing { distances[standing] } else { UNREACHABLE };
            // The jump model is rough, so the player may really be able to do as well as from the top of a jump.
            let if_model_is_wrong = distances[graph.jump.apex_stage()].saturating_add(packed(OVERREACH_TICKS));
            distances[stage].min(if_model_is_wrong).min(if_standing)
        });
        if !guy.grounded {
            map.timetable.visit_landings(state, |body, ticks| {
                // Half the cost of boarding is still to pay, so that hopping about on a ride doesn't look free.
                let after_landing = self.best_near(map, body, |_, distances| distances[standing]);
                best = best.min(after_landing.saturating_add(packed(ticks + BOARDING_TICKS / 2)));
            });
        }
        Distance::unpack(best)
    }

    /// Estimates how far the player would be from the nearest target if they could jump with their body in the box
    /// `body`.
    pub fn distance_by_jumping_from(&self, map: &WaypointMap, body: Area) -> Option<Distance> {
        Distance::unpack(self.best_near(map, body, |_, distances| distances[self.graph.jump_stage]))
    }

    /// Estimates how many more rows the player's feet can rise in `state`, by their upward speed and their unused air
    /// moves.
    #[inline]
    fn rows_left_to_rise(&self, state: &GameState) -> usize {
        let jump = &self.graph.jump;
        let gravity = i64::from(state.tuning().gravity);
        let velocity = i64::from(state.guy().velocity.y.min(0));
        let by_momentum = velocity * (velocity - gravity) / (2 * gravity);

        let air_moves = i64::from(jump.air_move_count);
        let unused = (air_moves - i64::from(state.memory.spent_air_moves())).max(0);
        let by_air_moves = if air_moves == 0 { 0 } else { i64::from(jump.air_move_rise) * unused / air_moves };

        let rise = (by_momentum + by_air_moves).min(MAX_RISE) as i32;
        let feet = state.guy().body().feet() - IVec2::Y;
        (cell_of(feet).y - cell_of(feet - IVec2::Y * rise).y) as usize
    }

    /// Looks up the distance to the target for a player in the box `body`. Distances are stored only for waypoints,
    /// which are whole columns apart. So it tries the one on each side, adds the time to run to it, and takes the
    /// lesser.
    ///
    /// A waypoint has one distance for each stage of a jump, and one for standing. `choose_stage` is given the
    /// waypoint's features and those distances, and picks the one that applies.
    fn best_near(
        &self,
        map: &WaypointMap,
        body: Area,
        choose_stage: impl Fn(WaypointFeatures, &[PackedDistance]) -> PackedDistance,
    ) -> PackedDistance {
        let graph = &self.graph;
        let grid = &map.prover.grid;
        let stage_count = graph.stage_count();
        let left = body.centre().x - grid.spot_size.x * TILE / 2;
        let spot = cell_of(ivec2(left, body.max.y - 1));
        let by_way_of = |column: i32| {
            let waypoint = map.waypoint_at(ivec2(column, spot.y.min(grid.size.y - 1)));
            let distances = &self.distances[waypoint * stage_count..][..stage_count];
            let ticks_to_get_there = (left - column * TILE).unsigned_abs() * graph.ticks_per_column / TILE as u32;
            choose_stage(graph.features[waypoint], distances).saturating_add(packed(ticks_to_get_there))
        };
        by_way_of(spot.x).min(by_way_of(spot.x + 1))
    }
}

/// Runs Dijkstra's algorithm backward over `graph` from `seeds`, which must be sorted, and returns the distance of
/// every node. `can_board` says whether the player may land on moving solids.
///
/// Edge costs are small integers, so the priority queue is a ring with one bucket for each distance.
fn dijkstra(
    map: &WaypointMap,
    graph: &NavigationGraph,
    seeds: &[DistanceSeed],
    can_board: bool,
    budget: Budget,
) -> Result<Vec<PackedDistance>, Limit> {
    let stage_count = graph.stage_count();
    let mut distances = vec![UNREACHABLE; graph.features.len() * stage_count];
    // Each entry is a waypoint and a stage.
    let mut buckets: Vec<Vec<(u32, u32)>> = vec![Vec::new(); BUCKETS];
    let mut seeds = seeds.iter().peekable();
    let mut current: PackedDistance = 0;
    let mut greatest_queued = 0;
    let mut nodes_settled = 0;
    while (current <= greatest_queued || seeds.peek().is_some()) && current < UNREACHABLE - BUCKETS as u32 {
        budget.poll_occasionally(current as usize)?;
        let bucket = current as usize % BUCKETS;
        while let Some(&DistanceSeed { waypoint, stage, .. }) = seeds.next_if(|seed| seed.distance == current) {
            let known = &mut distances[waypoint as usize * stage_count + stage as usize];
            if current < *known {
                *known = current;
                buckets[bucket].push((waypoint, stage));
            }
        }
        while let Some((waypoint, stage)) = buckets[bucket].pop() {
            let is_outdated = distances[waypoint as usize * stage_count + stage as usize] != current;
            if is_outdated {
                continue;
            }
            nodes_settled += 1;
            budget.poll_occasionally(nodes_settled)?;
            graph.visit_edges_into(
                map,
                waypoint as usize,
                stage as usize,
                can_board,
                #[inline(always)]
                |source, source_stage, ticks| {
                    let cheat_bit = u32::from(ticks >= CHEAT_TICKS);
                    let distance = (current + packed(ticks)) | cheat_bit;
                    let known = &mut distances[source * stage_count + source_stage];
                    if distance < *known {
                        *known = distance;
                        greatest_queued = greatest_queued.max(distance);
                        buckets[distance as usize % BUCKETS].push((source as u32, source_stage as u32));
                    }
                },
            );
        }
        current += 1;
    }
    Ok(distances)
}
