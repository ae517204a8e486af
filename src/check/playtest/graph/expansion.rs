//! Finds the hops that leave one situation, by trying the moves that a person would try there.
//!
//! # How it works
//!
//! 1. The player waits until whatever they have disturbed has settled.
//! 2. For each direction, they back up, stop, and run through the place. A jump branches off every few tiles, and at the
//!    last moment before an edge. On a ladder, in water or off a spring, they set off from where they are.
//! 3. Each flight branches again where an air jump, a dash or a wall jump could be made.
//! 4. They then aim for each ledge, ladder or entity nearby that none of those flights has got to.
//!
//! The result depends only on the state and on the tiles that the flights come near, so it can be kept across an edit.

use std::hash::BuildHasher;

use glam::{IVec2, ivec2};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::aims::{Destination, destinations_near, flight_range};
use super::flight::{Aim, Pilot, Steering, opposite};
use super::hop::Hop;
use super::run_up::{Run, RunUp, back_up, idle_until, settle};
use crate::check::jobs;
use crate::check::playtest::analysis::{Analysis, Situation};
use crate::check::playtest::changes::collected_coins;
use crate::check::playtest::ledges::{Footing, Safety};
use crate::rules::{Area, Buttons, GameState, Id, Scene, Status, TILE, Tile, step_into};
use crate::timeline::Tape;

const MAX_FLIGHT_TICKS: u32 = 420;
/// The longest that the player stands on a slow platform to be carried to the next place.
const MAX_RIDE_TICKS: u32 = 1_800;
/// The most hops that are kept to one situation.
const MAX_HOPS_PER_DESTINATION: usize = 3;
/// How long a direction is held before turning back round the end of a ledge.
const HOOK_TICKS: u32 = 5;
/// The longest wait for a platform to come near.
const MAX_PLATFORM_WAIT: u32 = 900;
/// The player sets off this many ticks before a platform is at its nearest.
const PLATFORM_LEAD_TICKS: u32 = 45;
const DIRECTIONS: [Buttons; 2] = [Buttons::LEFT, Buttons::RIGHT];
const ABILITY_BUTTONS: [Buttons; 3] = [Buttons::DASH, Buttons::A, Buttons::B];

/// How much an expansion tries.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Effort {
    Full,
    /// Fewer air moves and wall jumps are tried. This suits a place that has been explored in other situations.
    Brief,
    /// The player doesn't wait for platforms to come close, so only the hops that can be made now are found.
    WithoutWaiting,
}

impl Effort {
    /// Flights stop branching once this many ticks have been played from one situation.
    fn branching_ticks(self) -> u64 {
        if self == Self::Brief { 600 } else { 5_000 }
    }
}

/// What was found by trying the usual moves in one situation.
#[derive(Default)]
pub struct Expansion {
    pub hops: Vec<Hop>,
    /// A run that ends in the player's death, if any did.
    pub death: Option<Death>,
    /// The coins that were collected on the way.
    pub coins: Vec<Id>,
    /// A box round every tile that could have made a difference.
    pub footprint: Area,
}

/// A run that kills the player.
#[derive(Clone)]
pub struct Death {
    pub inputs: Tape<Buttons>,
    /// Where the player dies.
    pub body: Area,
}

impl From<Run> for Death {
    fn from(run: Run) -> Self {
        Self { inputs: run.inputs, body: run.state.guy().body() }
    }
}

/// A flight that is still to be played.
struct Flight {
    run: Run,
    pilot: Pilot,
    /// Whether air moves and wall jumps are tried along it.
    may_branch: bool,
}

/// The working state of one expansion.
struct Expander<'a> {
    analysis: &'a Analysis<'a>,
    start: &'a GameState,
    from: Situation,
    effort: Effort,
    pending: Vec<Flight>,
    /// A hash of each moment at which a flight has branched, so that similar flights don't all branch there.
    branch_points: FxHashSet<u64>,
    ticks_played: u64,
    scratch: GameState,
    found: Expansion,
}

/// Finds the hops from the state `start`, in which the player is in the situation `from`.
pub async fn expand(analysis: &Analysis<'_>, start: &GameState, from: Situation, effort: Effort) -> Expansion {
    let footprint = analysis.ledges.bounds_of(from.place.footing, start).union(start.guy().body());
    let mut expander = Expander {
        analysis,
        start,
        from,
        effort,
        pending: Vec::new(),
        branch_points: FxHashSet::default(),
        ticks_played: 0,
        scratch: start.clone(),
        found: Expansion { footprint, ..Expansion::default() },
    };
    expander.try_everything().await;
    let mut found = expander.found;
    found.footprint = found.footprint.grown(IVec2::splat(2 * TILE));
    found
}

impl Expander<'_> {
    async fn try_everything(&mut self) {
        let mut base = Run::new(self.start);
        if self.from.place.safety == Safety::Safe {
            let settled = settle(self.analysis, &base, self.from.place);
            jobs::work(settled.inputs.ticks().into()).await;
            match self.analysis.situation_of(&settled.state) {
                Some(situation) if situation == self.from => base = settled,
                // Something nearby was still on its way, such as a falling crate, so this situation doesn't last.
                Some(situation) if situation.place == self.from.place => return self.record(settled, situation),
                _ => {}
            }
        }
        let origin = self.analysis.ledges.area_of(self.from.place, &base.state);
        let destinations = destinations_near(origin, &base.state, self.analysis);
        if let Some(area) = destinations.iter().map(|destination| destination.aim.area).reduce(Area::union) {
            self.found.footprint = self.found.footprint.union(area);
        }

        self.launch_from_standstill(&base);
        let mut run_ups = Vec::new();
        if base.state.guy().grounded {
            for direction in DIRECTIONS {
                let rest = back_up(self.analysis, &base, self.from, opposite(direction));
                let run_up = RunUp::new(self.analysis, rest, self.from, direction);
                jobs::work(u64::from(run_up.last().inputs.ticks() - base.inputs.ticks())).await;
                self.launch_along(&run_up);
                run_ups.push(run_up);
            }
        }
        self.fly_all().await;

        for destination in &destinations {
            if !self.has_reached(destination) {
                self.launch_toward(destination, &base, &run_ups);
                self.fly_all().await;
            }
        }
        if self.effort != Effort::WithoutWaiting && self.from.place.safety == Safety::Safe {
            self.wait_for_platforms(origin, &base.state, &run_ups).await;
        }
    }

    /// Queues the flights that need no run-up: from a ladder, in water, off a spring, or doing nothing on a ride.
    fn launch_from_standstill(&mut self, base: &Run) {
        let state = &base.state;
        let is_carried = state.guy().moved != IVec2::ZERO || matches!(self.from.place.footing, Footing::Solid(_));
        if is_carried || self.from.place.safety != Safety::Safe {
            self.launch(base.clone(), Steering::Hold(Buttons::NONE), Buttons::NONE);
        }
        if state.guy().grounded {
            self.launch(base.clone(), Steering::Hold(Buttons::NONE), Buttons::JUMP);
            self.launch_presses_on_the_spot(base);
            return;
        }
        let can_jump = matches!(self.from.place.footing, Footing::Ladder(_) | Footing::Water);
        for direction in DIRECTIONS {
            self.launch(base.clone(), Steering::Hold(direction), Buttons::NONE);
            if can_jump {
                self.launch(base.clone(), Steering::Hold(direction), Buttons::JUMP);
            }
        }
        if can_jump {
            let rise = if self.from.place.footing == Footing::Water { Buttons::JUMP } else { Buttons::UP };
            self.launch(base.clone(), Steering::Hold(Buttons::NONE), rise);
            self.launch(base.clone(), Steering::Hold(Buttons::NONE), Buttons::DOWN);
        }
    }

    /// Queues a drop through the floor, and a press of each ability's button, which may change something nearby without
    /// moving the player.
    fn launch_presses_on_the_spot(&mut self, run: &Run) {
        let state = &run.state;
        let underfoot = state.guy().body().moved(IVec2::Y);
        if state.guy().grounded && !state.level().terrain().touches(underfoot, Tile::Solid) {
            self.launch(run.clone(), Steering::Hold(Buttons::NONE), Buttons::DOWN | Buttons::JUMP);
        }
        for button in [Buttons::A, Buttons::B].into_iter().filter(|&button| state.ability_buttons().has(button)) {
            self.launch(run.clone(), Steering::Hold(Buttons::NONE), button);
        }
    }

    /// Queues the jumps along `run_up`, and the ways of going on from its end.
    fn launch_along(&mut self, run_up: &RunUp) {
        let forward = Steering::Hold(run_up.direction);
        for run in run_up.take_offs() {
            self.launch_presses_on_the_spot(&run);
            self.launch(run, forward, Buttons::JUMP);
        }
        let last = run_up.last();
        self.found.footprint = self.found.footprint.union(run_up.extent());
        if let Some(edge) = run_up.last_on_ground().filter(|_| !run_up.goes_on) {
            let mut short_hop = Pilot::new(forward, Buttons::JUMP);
            short_hop.jump_ticks = edge.state.tuning().held_jump(edge.state.tuning().jump_speed).1 / 4;
            self.pending.push(Flight { run: edge.clone(), pilot: short_hop, may_branch: false });
            if edge.state.ability_buttons().has(Buttons::DASH) {
                self.launch(edge.clone(), forward, Buttons::DASH);
            }
            if !last.state.guy().grounded {
                self.launch(edge.clone(), Steering::Hook(run_up.direction, HOOK_TICKS), Buttons::JUMP);
                self.launch(edge.clone(), Steering::Hook(run_up.direction, HOOK_TICKS), Buttons::NONE);
                self.launch(edge, forward, Buttons::NONE);
            }
        }
        if let Some(pushed) = run_up.pushed_to_the_end()
            && let Some(situation) = self.analysis.situation_of(&pushed.state)
        {
            self.found.footprint = self.found.footprint.union(pushed.state.guy().body());
            self.record(pushed, situation);
        }
        match self.analysis.situation_of(&last.state) {
            Some(situation) => self.record(last, situation),
            None if last.state.status() == Status::Dead => _ = self.found.death.get_or_insert(last.into()),
            None => {}
        }
    }

    /// Queues flights that aim for `destination`, from the best moments of `run_ups` or else from `base`.
    fn launch_toward(&mut self, destination: &Destination, base: &Run, run_ups: &[RunUp]) {
        let aim = destination.aim;
        if run_ups.is_empty() {
            let can_jump = matches!(self.from.place.footing, Footing::Ladder(_) | Footing::Water);
            let held = if can_jump { Buttons::JUMP } else { Buttons::NONE };
            self.launch(base.clone(), Steering::Toward(aim), held);
            if aim.area.max.y < base.state.guy().body().max.y {
                self.launch(base.clone(), Steering::UpAndToward(aim), held);
            }
        }
        for run_up in run_ups {
            for (run, steering, held) in run_up.take_offs_toward(aim) {
                self.launch(run, steering, held);
            }
        }
    }

    /// Waits for each platform near `origin` that hasn't been boarded to come close, and aims for it then.
    async fn wait_for_platforms(&mut self, origin: Area, state: &GameState, run_ups: &[RunUp]) {
        let in_range = origin.grown(flight_range(state));
        let timetable = &self.analysis.waypoints.timetable;
        for solid in &timetable.solids {
            let footing = Footing::Solid(solid.id);
            if !solid.range.overlaps(in_range) || self.has_reached_footing(footing) {
                continue;
            }
            let waits = PLATFORM_LEAD_TICKS..MAX_PLATFORM_WAIT;
            let Some(nearest_tick) = timetable.tick_when_nearest(solid, state, origin.centre(), waits) else {
                continue;
            };
            for run_up in run_ups {
                let wait = (state.tick() + nearest_tick - PLATFORM_LEAD_TICKS).saturating_sub(run_up.rest.state.tick());
                let rest = idle_until(run_up.rest.clone(), wait, |_| false).at_rest();
                let later = RunUp::new(self.analysis, rest, self.from, run_up.direction);
                jobs::work(u64::from(later.last().inputs.ticks() - run_up.rest.inputs.ticks())).await;
                let area = later.last().state.entity(solid.id).body();
                let aim = Aim { area, moving_entity: Some(solid.id), is_ladder: false };
                for (run, steering, held) in later.take_offs_toward(aim) {
                    self.launch(run, steering, held);
                }
                self.fly_all().await;
            }
        }
    }

    fn has_reached(&self, destination: &Destination) -> bool {
        destination.footing.is_some_and(|footing| self.has_reached_footing(footing))
    }

    fn has_reached_footing(&self, footing: Footing) -> bool {
        footing == self.from.place.footing || self.found.hops.iter().any(|hop| hop.to.place.footing == footing)
    }

    fn launch(&mut self, run: Run, steering: Steering, held: Buttons) {
        self.pending.push(Flight { run, pilot: Pilot::new(steering, held), may_branch: true });
    }

    /// Plays the queued flights and their branches. Those with fewer branches before them go first.
    async fn fly_all(&mut self) {
        while !self.pending.is_empty() {
            for flight in std::mem::take(&mut self.pending) {
                let ticks_before = self.ticks_played;
                self.fly(flight);
                jobs::work(self.ticks_played - ticks_before).await;
            }
        }
    }

    /// Plays `flight` until the player gets to another place, comes back down, dies or stops moving.
    fn fly(&mut self, Flight { mut run, mut pilot, may_branch }: Flight) {
        let take_off_height = run.state.guy().position.y;
        let mut has_left = false;
        let mut ticks_stopped = 0;
        let is_ride = pilot.held == Buttons::NONE && matches!(self.from.place.footing, Footing::Solid(_));
        for tick in 0..if is_ride { MAX_RIDE_TICKS } else { MAX_FLIGHT_TICKS } {
            let before = *run.state.guy();
            let mut buttons = pilot.next_buttons(&run.state);
            // A button must come up before it can be pressed again. In water, each stroke takes a press.
            let needs_stroke = self.from.place.footing == Footing::Water && !has_left && before.velocity.y >= 0;
            if tick == 0 || needs_stroke {
                buttons -= run.state.buttons() & (Buttons::JUMP | Buttons::DASH | Buttons::A | Buttons::B);
            }
            step_into(&run.state, buttons, &mut self.scratch);
            std::mem::swap(&mut run.state, &mut self.scratch);
            run.inputs.push(buttons, 1);
            self.ticks_played += 1;

            let guy = run.state.guy();
            self.found.footprint = self.found.footprint.union(guy.body());
            if run.state.status() == Status::Dead {
                self.note_coins(&run.state);
                self.found.death.get_or_insert(run.into());
                return;
            }
            let Some(place) = self.analysis.ledges.place_of(&run.state) else {
                has_left = true;
                if may_branch && self.ticks_played < self.effort.branching_ticks() {
                    let is_at_apex = before.velocity.y < 0 && guy.velocity.y >= 0;
                    let is_level_again = before.position.y <= take_off_height && guy.position.y > take_off_height;
                    let is_at_wall = buttons.across() != 0 && guy.moved.x == 0 && guy.velocity.y >= 0;
                    if (is_at_apex || is_level_again) && self.is_new_branch_point(&run.state, pilot) {
                        self.branch_on_air_moves(&run, pilot);
                    }
                    if is_at_wall && (is_at_apex || before.moved.x != 0) {
                        self.branch_on_wall_jump(&run, buttons);
                    }
                }
                continue;
            };
            ticks_stopped = if guy.moved == IVec2::ZERO { ticks_stopped + 1 } else { 0 };
            let is_riding = pilot.held == Buttons::NONE && matches!(place.footing, Footing::Solid(_));
            let has_stopped = ticks_stopped > if is_riding { 90 } else { 20 };
            // A spring may throw the player in two ticks running.
            let has_come_back = has_left && tick > 3;
            if place != self.from.place || has_come_back || has_stopped {
                let situation = self.analysis.situation_in(place, &run.state);
                return self.record(run, situation);
            }
        }
    }

    fn is_new_branch_point(&mut self, state: &GameState, pilot: Pilot) -> bool {
        let block = state.guy().position / ivec2(2 * TILE, TILE);
        self.branch_points.insert(FxBuildHasher.hash_one((block, pilot.steering, state.memory.spent_air_moves())))
    }

    /// Queues a copy of the flight for each air jump, dash or other ability that the player may have left.
    fn branch_on_air_moves(&mut self, run: &Run, pilot: Pilot) {
        let state = &run.state;
        let tuning = state.tuning();
        let has_moves_left = state.has_air_move_left();
        if tuning.air_jumps > 0 && has_moves_left {
            self.launch(run.clone(), pilot.steering, Buttons::JUMP);
        }
        for button in ABILITY_BUTTONS {
            let is_spent =
                if button == Buttons::DASH && tuning.dash { !has_moves_left } else { pilot.held.has(button) };
            if state.ability_buttons().has(button) && !is_spent {
                self.launch(run.clone(), pilot.steering, button);
                if state.ability_buttons().has(Buttons::UP) {
                    self.launch(run.clone(), pilot.steering, button | Buttons::UP);
                }
            }
        }
    }

    /// Queues a jump off the wall that the player is pushing against with `buttons`.
    fn branch_on_wall_jump(&mut self, run: &Run, buttons: Buttons) {
        let toward_wall = buttons & (Buttons::LEFT | Buttons::RIGHT);
        let away = Pilot::new(Steering::Hold(opposite(toward_wall)), Buttons::JUMP);
        if run.state.tuning().wall_jump
            && Scene::new(&run.state, Buttons::NONE).has_wall_within(run.state.guy().body(), buttons.across())
            && self.is_new_branch_point(&run.state, away)
        {
            self.pending.push(Flight { run: run.clone(), pilot: away, may_branch: true });
        }
    }

    fn note_coins(&mut self, state: &GameState) {
        for coin in collected_coins(state) {
            if self.start.entity(coin).mode != state.entity(coin).mode && !self.found.coins.contains(&coin) {
                self.found.coins.push(coin);
            }
        }
    }

    /// Keeps `run` as a hop to the situation `to`, unless it has changed nothing or there are simpler hops like it.
    fn record(&mut self, run: Run, to: Situation) {
        self.note_coins(&run.state);
        let mut hop = Hop::new(self.analysis, self.from.place, self.start, run.inputs, to, &run.state);
        if to == self.from && !hop.moves_respawn {
            return;
        }
        hop.rest_tick = run.rest_tick;
        self.found.footprint = self.found.footprint.union(self.analysis.ledges.bounds_of(to.place.footing, &run.state));

        let hops = &mut self.found.hops;
        let rivals =
            || (0..hops.len()).filter(|&index| hops[index].to == to && hops[index].moves_respawn == hop.moves_respawn);
        if rivals().count() < MAX_HOPS_PER_DESTINATION {
            hops.push(hop);
        } else if let Some(worst) = rivals().max_by_key(|&index| hops[index].complexity())
            && hop.complexity() < hops[worst].complexity()
        {
            hops[worst] = hop;
        }
    }
}
