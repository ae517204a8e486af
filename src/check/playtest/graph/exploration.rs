//! Fills in a [`ReachabilityGraph`] by a breadth-first search of the real game.
//!
//! # How it works
//!
//! 1. It takes a state from the queue, and plays each useful combination of buttons from it for a few ticks.
//! 2. It reduces each resulting state to a coarse key: roughly where the player is, how they are moving, and what they
//!    have changed. Only a state with a new key joins the queue.
//! 3. Whenever a run lands on a different node from the one that it left, the run is recorded as a hop.
//!
//! The keys are coarse so that a whole level can be covered quickly, and the price is that exact jumps can be missed.
//! [`ReachabilityGraph::explore_in_detail`] uses finer keys in one area.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    Arrival, Hop, InputCost, LastFooting, LedgeEdge, LedgeNode, MoveId, ReachabilityGraph, RecordedMove, Visit,
};
use crate::check::options::{Deaths, Limit};
use crate::check::playtest::changes::{area_near_player, nearby_changes_hash, player_cell};
use crate::check::proof::grid::SpotFacts;
use crate::check::search::{self, long_jump_moves};
use crate::rules::{Area, Buttons, GameState, Mode, Status, TILE, step_into, step_with};
use crate::timeline::{Searchable, Tape};

/// The usual length of a move. Playing this many ticks is counted as one state of the budget.
const MOVE_TICKS: u32 = 8;
/// The longest time for which one set of buttons is held while waiting for the player to land.
const MAX_FLIGHT_TICKS: u32 = 150;
/// In a detailed area, flights from different ledges are told apart for this long after take-off.
const DISTINCT_FLIGHT_TICKS: u32 = 50;
const MAX_HOPS_PER_EDGE: usize = 6;
/// How far a detailed area extends on each side of its cell.
const DETAIL_RADIUS: IVec2 = IVec2::new(10 * TILE, 8 * TILE);
/// A generous estimate of the memory that each recorded move takes.
const BYTES_PER_MOVE: usize = 32;
const LEFT_AND_RIGHT: Buttons = Buttons::from_bits_retain(Buttons::LEFT.bits() | Buttons::RIGHT.bits());

/// The working state of the search: what is still to be tried, and what has been seen.
pub(super) struct Frontier {
    /// The states whose moves haven't been tried yet.
    queue: VecDeque<Visit>,
    /// The areas that are explored with finer keys.
    detailed_areas: Vec<Area>,
    /// The [`ReachabilityGraph::state_key`] of every state that has been queued.
    state_keys: FxHashSet<u64>,
    /// The [`ReachabilityGraph::visit_key`] of every visit that has been kept.
    visit_keys: FxHashSet<u64>,
    /// A state to step into, so that stepping needn't allocate.
    scratch: GameState,
}

impl Frontier {
    pub(super) fn new(start: Visit) -> Self {
        Self {
            scratch: start.state.clone(),
            queue: VecDeque::from([start]),
            detailed_areas: Vec::new(),
            state_keys: FxHashSet::default(),
            visit_keys: FxHashSet::default(),
        }
    }
}

/// When a landing is recorded as an [`Arrival`].
#[derive(Clone, Copy, PartialEq)]
enum RecordLanding {
    /// Always, so that every hop of a known run gets into the graph.
    Always,
    /// Only if the state is unlike all those seen before.
    IfNew,
}

impl ReachabilityGraph<'_> {
    /// Plays `tape` from the state in `self.visits[visit_index]`, and adds every hop from one ledge to another to the
    /// graph. Unlike exploration, it keeps landings that resemble known ones, so the graph is sure to hold the whole
    /// run.
    ///
    /// It fails if time runs out.
    pub fn add_run(&mut self, visit_index: usize, tape: &Tape<Buttons>) -> Result<(), Limit> {
        let mut current = self.visits[visit_index].clone();
        for (buttons, mut ticks_left) in tape.runs() {
            while ticks_left > 0 && current.state.status() != Status::Won {
                let tick_before = current.state.tick();
                current = self.play_move(&current, buttons, ticks_left.min(MOVE_TICKS), RecordLanding::Always);
                ticks_left -= current.state.tick() - tick_before;
            }
            self.budget.remaining().for_proof().poll()?;
        }
        Ok(())
    }

    /// Explores the area around `cell` again, with shorter moves and less rounding of positions. That finds exact jumps
    /// between ledges which the first, coarse exploration missed.
    ///
    /// Returns false, and does nothing, if that area has already been explored in detail.
    pub fn explore_in_detail(&mut self, cell: IVec2) -> bool {
        let inner_half = Area::of_cell(cell).grown(DETAIL_RADIUS / 2);
        if self.frontier.detailed_areas.iter().any(|area| area.contains(inner_half)) {
            return false;
        }
        let area = Area::of_cell(cell).grown(DETAIL_RADIUS);
        self.frontier.detailed_areas.push(area);
        let visits_in_area = self.visits.iter().filter(|visit| area.overlaps(visit.state.guy().body()));
        self.frontier.queue.extend(visits_in_area.cloned());
        self.explore();
        true
    }

    /// Fills in the graph by a breadth-first search of the real game. It tries every useful move from every queued
    /// state, until no new states turn up or half of the time left has passed.
    pub fn explore(&mut self) {
        let share = self.budget.half_of_remaining_time();
        // The search problem has no target. It is only asked which moves are worth trying.
        let move_source = search::problem_toward(self.waypoints, None, Vec::new(), Deaths::Respawn, share);
        let mut moves = Vec::new();
        while let Some(from) = self.frontier.queue.pop_front() {
            let state = &from.state;
            let states_held = self.frontier.queue.len() + self.visits.len() + self.arrivals.len();
            let bytes_held = states_held * state.bytes_per_copy() + self.moves.len() * BYTES_PER_MOVE;
            if !self.budget.may_continue(share, bytes_held) {
                return;
            }

            // 0 asks for the fewest and coarsest moves.
            move_source.moves(state, 0, &mut moves);
            moves.extend(long_jump_moves(state).filter(|(buttons, _)| !buttons.has(Buttons::JUMP)));
            if is_airborne(state) {
                remove_redundant_air_moves(state, &mut moves);
            }
            for (buttons, ticks) in moves.drain(..) {
                let next = self.play_move(&from, buttons, ticks * self.coarseness(state), RecordLanding::IfNew);
                // The queue may drop this flight for resembling another, so its simplest endings are played now.
                if state.guy().grounded && is_airborne(&next.state) {
                    for held in simple_flight_buttons(state, buttons) {
                        self.play_move(&next, held, MAX_FLIGHT_TICKS, RecordLanding::IfNew);
                    }
                }
            }
        }
    }

    /// Returns the factor by which moves are lengthened and positions rounded in `state`. It is 2 in mid-air outside the
    /// detailed areas, where precision matters least, and otherwise 1.
    ///
    /// A larger factor makes exploration quicker, since it tells fewer states apart.
    fn coarseness(&self, state: &GameState) -> u32 {
        if state.guy().grounded || self.is_in_detailed_area(state) || self.can_stay_here(state) { 1 } else { 2 }
    }

    fn is_in_detailed_area(&self, state: &GameState) -> bool {
        self.frontier.detailed_areas.iter().any(|area| area.overlaps(state.guy().body()))
    }

    /// Returns whether the player could remain where they are: on the ground, on a ladder, in water or on a spring.
    fn can_stay_here(&self, state: &GameState) -> bool {
        let guy = state.guy();
        let has_just_bounced = guy.mode == Mode::BOUNCE && state.age(guy.since) < MOVE_TICKS;
        if guy.grounded || has_just_bounced {
            return true;
        }
        // The proof's grid already knows which places have a ladder or water.
        let grid = &self.waypoints.prover.grid;
        grid.index(grid.spot_of(guy.body()))
            .is_some_and(|spot| grid.facts(spot).intersects(SpotFacts::LADDER | SpotFacts::SWIM))
    }

    /// Holds `buttons` for up to `max_ticks` after the visit `from`, records the move in the graph, and returns where it
    /// ends. The move ends early if the player lands, walks onto another ledge, dies, respawns or wins.
    fn play_move(&mut self, from: &Visit, buttons: Buttons, max_ticks: u32, record_landing: RecordLanding) -> Visit {
        let ledge_left = from.last_footing.map(|footing| self.arrivals[footing.arrival].node.ledge);
        let mut has_been_airborne = !from.state.guy().grounded;
        let mut state = step_with(&from.state, buttons);
        for _ in 1..max_ticks {
            let ledge = self.ledges.ledge_under_player(&state);
            let has_arrived = ledge.is_some() && (has_been_airborne || ledge != ledge_left);
            if has_arrived || state.status() != from.state.status() {
                break;
            }
            has_been_airborne |= !state.guy().grounded;
            step_into(&state, buttons, &mut self.frontier.scratch);
            std::mem::swap(&mut state, &mut self.frontier.scratch);
        }

        let ticks = state.tick() - from.state.tick();
        self.budget.spend(u64::from(ticks.div_ceil(MOVE_TICKS)));
        let last_move = MoveId(self.moves.len() as u32);
        self.moves.push(RecordedMove { previous: from.last_move, buttons, ticks });
        let last_footing = if state.status() == Status::Dead { None } else { from.last_footing };
        let mut visit = Visit { last_move, state, last_footing };
        self.record_visit(&mut visit, record_landing);
        visit
    }

    /// Adds whatever is new about `visit`, a state that exploration has just reached, to the graph. That can be a hop
    /// from one ledge to another, an arrival on a ledge, a new place to stand, or a state to explore further from.
    ///
    /// If the player is standing, this also updates `visit.last_footing`, the record of where they last stood.
    fn record_visit(&mut self, visit: &mut Visit, record_landing: RecordLanding) {
        let state = &visit.state;
        let world_hash = self.progress.nearby_world_hash(state);
        let node = match state.status() {
            Status::Won => Some(LedgeNode::GOAL),
            _ => self.ledges.ledge_under_player(state).map(|ledge| LedgeNode::new(ledge, world_hash, state)),
        };

        // The node that goes into the key of this state. Early in a flight in a detailed area, it is the node that the
        // player left, so that similar flights from different ledges are all explored.
        let mut key_node = node;
        let mut same_node_arrival = None;
        if let Some(footing) = visit.last_footing {
            let previous_node = self.arrivals[footing.arrival].node;
            let ticks_since_footing = state.tick() - footing.tick;
            match node {
                Some(node) if node == previous_node => same_node_arrival = Some(footing.arrival),
                Some(node) => {
                    let input_cost = self.input_cost(visit.last_move, ticks_since_footing);
                    let hop = Hop { take_off: footing, last_move: visit.last_move, input_cost };
                    self.add_hop(LedgeEdge { from: previous_node, to: node }, hop);
                }
                None if ticks_since_footing <= DISTINCT_FLIGHT_TICKS && self.is_in_detailed_area(state) => {
                    key_node = Some(previous_node);
                }
                None => {}
            }
        }
        let is_new_state = state.status() != Status::Won
            && self.frontier.state_keys.insert(self.state_key(state, world_hash, key_node));
        let is_new_place = state.status() == Status::Playing
            && self.can_stay_here(state)
            && self.frontier.visit_keys.insert(self.visit_key(state));

        if let Some(node) = node
            && (is_new_state || is_new_place || record_landing == RecordLanding::Always)
        {
            let arrival = same_node_arrival.unwrap_or(self.arrivals.len());
            visit.last_footing = Some(LastFooting { arrival, tick: state.tick(), column: player_cell(state).x });
            if same_node_arrival.is_none() {
                self.arrivals.push(Arrival { node, visit: visit.clone() });
            }
        }
        if is_new_place {
            self.visits.push(visit.clone());
        }
        if is_new_state {
            self.frontier.queue.push_back(visit.clone());
        }
    }

    /// Measures how complicated the last `ticks` of the run that ends with `last_move` are to play.
    ///
    /// The cost is the number of button combinations that are held one after another, with the time as a tie-break. It
    /// is used to prefer the simplest way between two ledges.
    fn input_cost(&self, last_move: MoveId, ticks: u32) -> InputCost {
        let mut button_sets = 0;
        let mut later_buttons = None;
        let mut current = last_move;
        let mut ticks_covered = 0;
        while ticks_covered < ticks {
            let recorded = self.moves[current.0 as usize];
            if later_buttons != Some(recorded.buttons) {
                button_sets += 1;
            }
            later_buttons = Some(recorded.buttons);
            ticks_covered += recorded.ticks;
            current = recorded.previous;
        }
        InputCost { button_sets, ticks }
    }

    /// Records `hop` as one way to get between the two ledges of `edge`. An edge keeps only its simplest few hops, and
    /// only the simplest from each take-off column.
    fn add_hop(&mut self, edge: LedgeEdge, hop: Hop) {
        let hops = self.hops.entry(edge).or_default();
        match hops.iter_mut().find(|known| known.take_off.column == hop.take_off.column) {
            Some(known) if hop.input_cost < known.input_cost => *known = hop,
            Some(_) => {}
            None => hops.push(hop),
        }
        hops.sort_by_key(|known| known.input_cost);
        hops.truncate(MAX_HOPS_PER_EDGE);
    }

    /// Hashes what can decide whether the player is stuck in `state`: their cell, what they have changed, and a nearby
    /// checkpoint. The graph keeps one sample state for each key, and each sample is later tested for a soft lock.
    fn visit_key(&self, state: &GameState) -> u64 {
        let world_hash = self.progress.world_hash(state);
        FxBuildHasher.hash_one((player_cell(state), world_hash, nearby_changes_hash(state), nearby_respawn(state)))
    }

    /// Hashes a coarse description of `state`. Exploration goes on from only the first state that has each key.
    ///
    /// `world_hash` covers the player's progress. `node` is the node that the player is on or has just left, if that
    /// should make a difference.
    fn state_key(&self, state: &GameState, world_hash: u64, node: Option<LedgeNode>) -> u64 {
        // It doesn't matter where the player died, only where they will come back and what they keep.
        if state.status() == Status::Dead {
            return FxBuildHasher.hash_one((state.respawn(), self.progress.progress_hash(state)));
        }
        let guy = state.guy();
        let tuning = state.tuning();
        // The vertical speed is rounded to halves of a jump's speed, and all fast falls count as the same.
        let rounding = guy.velocity.y.signum() * tuning.jump_speed / 2;
        let vertical_speed = ((2 * guy.velocity.y + rounding) / tuning.jump_speed).min(1);
        let air_moves_used = state.memory.spent_air_moves();
        let motion = (guy.velocity.x.signum(), vertical_speed, state.can_jump(), guy.grounded, air_moves_used);
        let is_holding_jump = state.buttons().has(Buttons::JUMP) && guy.velocity.y < 0;

        // Positions are rounded to a tile, or to the length of one move if the player is too slow to cover a tile in it.
        let rounding_distance = TILE.min(tuning.run_speed * MOVE_TICKS as i32) * self.coarseness(state) as i32;
        let position = (guy.body().feet() / rounding_distance, self.is_in_detailed_area(state));
        FxBuildHasher.hash_one((node, world_hash, position, motion, is_holding_jump, nearby_respawn(state)))
    }
}

fn is_airborne(state: &GameState) -> bool {
    state.guy().is_playing() && !state.guy().grounded
}

/// Returns where the player would respawn, if they have touched a checkpoint and it is nearby.
///
/// A distant checkpoint is left out of the keys, or the level would be explored once for each. That loses nothing: if a
/// checkpoint is a trap, it is found to be one from the states beside it.
fn nearby_respawn(state: &GameState) -> Option<IVec2> {
    let feet = state.respawn();
    // The list of respawn points always ends with the level's start, so a second entry means a checkpoint.
    let has_touched_checkpoint = state.respawns().nth(1).is_some();
    (has_touched_checkpoint && area_near_player(state).contains(Area::new(feet, IVec2::ZERO))).then_some(feet)
}

/// Removes the `moves` that would repeat another from this mid-air `state`, since most buttons do nothing in the air.
///
/// Two moves count as the same if they steer the same way and have the same effect on their first tick. Of those, a move
/// that only steers is the one kept.
fn remove_redundant_air_moves(state: &GameState, moves: &mut Vec<(Buttons, u32)>) {
    let does_more_than_steer = |buttons: Buttons| buttons - LEFT_AND_RIGHT != Buttons::NONE;
    moves.sort_by_key(|&(buttons, _)| does_more_than_steer(buttons));
    let mut effects_seen = Vec::new();
    moves.retain(|&(buttons, _)| {
        let next = step_with(state, buttons);
        let effect = (buttons & LEFT_AND_RIGHT, next.guy().velocity, next.guy().mode, next.memory.spent_air_moves());
        let is_new = !effects_seen.contains(&effect);
        effects_seen.push(effect);
        is_new
    });
}

/// Returns the sets of buttons that a person would typically hold until landing, after `take_off_buttons` have taken the
/// player off the ground in `state`. There are none if those buttons change the player's direction.
fn simple_flight_buttons(state: &GameState, take_off_buttons: Buttons) -> impl Iterator<Item = Buttons> {
    let direction = match state.guy().velocity.x {
        ..0 => Buttons::LEFT,
        0 => Buttons::NONE,
        1.. => Buttons::RIGHT,
    };
    let choices = if direction == Buttons::NONE {
        // From a standstill, steer to either side.
        [take_off_buttons | Buttons::LEFT, take_off_buttons | Buttons::RIGHT]
    } else if take_off_buttons.has(Buttons::JUMP) {
        // From a run, make a full jump or a short one.
        [take_off_buttons, direction]
    } else {
        // After running off an edge, keep going or drop straight down.
        [take_off_buttons, Buttons::NONE]
    };
    let keeps_direction = take_off_buttons & LEFT_AND_RIGHT == direction;
    choices.into_iter().filter(move |_| keeps_direction)
}
