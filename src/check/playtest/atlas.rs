//! Explores a level roughly, on the real step. It keeps a state for each place where he stood, and a flight for each
//! pair of ledges that one joins.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::BuildHasher;

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::ledges::{Ledge, Ledges};
use super::purse::PlaytestBudget;
use super::situation::{Reader, near, stirred};
use crate::check::options::{Deaths, Limit};
use crate::check::proof::grid::SpotFacts;
use crate::check::search::{self, WaypointMap, long_jump_moves};
use crate::rules::{Area, Buttons, GameState, Mode, Status, TILE, states_along, step_into, step_with};
use crate::timeline::{Searchable, Tape};

/// A flight that has lasted longer than this is taken for any other that is like it, wherever that began.
const OWN_FLIGHT: u32 = 50;
/// The longest move that a run is followed in.
const MOVE: u32 = 8;
const MOST_HOPS: usize = 6;
const LONG_FLIGHT: u32 = 150;
/// How far round a cell it looks closely.
const CLOSE: IVec2 = IVec2::new(10 * TILE, 8 * TILE);
/// The length of a ride that counts as one place.
const STRETCH: i32 = 8 * TILE;
const ACROSS: Buttons = Buttons::from_bits_retain(Buttons::LEFT.bits() | Buttons::RIGHT.bits());

/// A ledge, with the world as it is round him there.
pub type Station = (Ledge, u64);

/// A state that a run leads to.
#[derive(Clone)]
pub struct Visit {
    pub node: u32,
    pub state: GameState,
    origin: Option<Origin>,
}

/// Where he last stood.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// The index of his arrival on that ledge.
    pub arrival: usize,
    pub tick: u32,
    column: i32,
}

/// A run from one station to another.
#[derive(Clone, Copy)]
pub struct Hop {
    pub origin: Origin,
    /// The node that it ends at.
    pub node: u32,
    /// How often the buttons change in the air, and for how many ticks he is there.
    fuss: (usize, u32),
}

pub struct ReachabilityGraph<'a> {
    pub places: &'a WaypointMap<'a>,
    pub ledges: Ledges<'a>,
    pub reader: Reader,
    /// In the order found.
    pub visits: Vec<Visit>,
    pub arrivals: Vec<(Station, Visit)>,
    /// The plainest few between two stations, each from another column.
    pub hops: BTreeMap<(Station, Station), Vec<Hop>>,
    purse: &'a PlaytestBudget<'a>,
    /// The node that each was reached from, and by what. The first is the start.
    nodes: Vec<(u32, Buttons, u32)>,
    queue: VecDeque<Visit>,
    close: Vec<Area>,
    seen: FxHashSet<u64>,
    visited: FxHashSet<u64>,
    spare: GameState,
}

impl<'a> ReachabilityGraph<'a> {
    pub fn new(places: &'a WaypointMap, purse: &'a PlaytestBudget<'a>) -> Self {
        let (start, reader) = (places.prover.start, Reader::new(places.prover));
        let ledges = Ledges::new(places);
        let first = ledges.under(start).unwrap_or(Ledge::Toehold(start.level().start().into()));
        let visit = Visit { node: 0, state: start.clone(), origin: Some(Origin::default()) };
        let arrivals = vec![(station_on(first, reader.world(start, near(start)), start), visit.clone())];
        let (nodes, queue, visits) = (vec![(0, Buttons::NONE, 0)], [visit.clone()].into(), vec![visit]);
        let ((hops, close, seen, visited), spare) = (Default::default(), start.clone());
        Self { places, ledges, reader, visits, arrivals, hops, purse, nodes, queue, close, seen, visited, spare }
    }

    /// The run from one node to another that follows from it.
    pub fn tape(&self, from: u32, to: u32) -> Tape<Buttons> {
        let nodes =
            std::iter::successors(Some(to), |&node| Some(self.nodes[node as usize].0)).take_while(|&node| node != from);
        let moves: Vec<_> = nodes.map(|node| self.nodes[node as usize]).collect();
        moves.into_iter().rev().map(|(_, buttons, ticks)| (buttons, ticks)).collect()
    }

    /// Every state from his arrival on the ledge that `hop` leaves to its end, and the inputs between them.
    pub fn played(&self, hop: Hop) -> (Vec<GameState>, Vec<Buttons>) {
        let (_, arrival) = &self.arrivals[hop.origin.arrival];
        let inputs: Vec<Buttons> = self.tape(arrival.node, hop.node).inputs().collect();
        (states_along(&arrival.state, inputs.iter().copied()).collect(), inputs)
    }

    /// How many hops each station is from the goal, if any lead there.
    pub fn hops_left(&self) -> BTreeMap<Station, u32> {
        let backward: BTreeSet<(Station, Station)> = self.hops.keys().map(|&(from, to)| (to, from)).collect();
        let (mut left, mut queue) = (BTreeMap::new(), VecDeque::from([((Ledge::Goal, 0), 0)]));
        while let Some((to, hops)) = queue.pop_front() {
            if let std::collections::btree_map::Entry::Vacant(entry) = left.entry(to) {
                entry.insert(hops);
                let earlier = backward.range((to, (Ledge::Ground(0), 0))..).take_while(|ends| ends.0 == to);
                queue.extend(earlier.map(|ends| (ends.1, hops + 1)));
            }
        }
        left
    }

    /// Where he stands, if he does.
    pub fn station(&self, state: &GameState) -> Option<Station> {
        Some(station_on(self.ledges.under(state)?, self.reader.world(state, near(state)), state))
    }

    /// Takes in all of a run from the visit of this index, however like it is to what is known.
    pub fn follow(&mut self, visit: usize, tape: &Tape<Buttons>) -> Result<(), Limit> {
        let mut at = self.visits[visit].clone();
        for (buttons, mut ticks) in tape.runs() {
            while ticks > 0 && at.state.status() != Status::Won {
                let before = at.state.tick();
                at = self.go(&at, buttons, ticks.min(MOVE), true);
                ticks -= at.state.tick() - before;
            }
            self.purse.budget().for_proof().poll()?;
        }
        Ok(())
    }

    /// Explores again round `cell`, where each ledge has flights of its own. False if it has done so before.
    pub fn look_closely(&mut self, cell: IVec2) -> bool {
        let (middle, around) = (Area::of_cell(cell).grown(CLOSE / 2), Area::of_cell(cell).grown(CLOSE));
        if self.close.iter().any(|known| known.contains(middle)) {
            return false;
        }
        self.close.push(around);
        self.queue.extend(self.visits.iter().filter(|visit| around.overlaps(visit.state.guy().body())).cloned());
        self.explore();
        true
    }

    /// Tries every move from every state that is unlike all before it. It leaves half of the time for what follows.
    pub fn explore(&mut self) {
        let (budget, mut moves) = (self.purse.budget().time_share(2), Vec::new());
        let problem = search::problem_toward(self.places, None, Vec::new(), Deaths::Respawn, budget);
        while let Some(at) = self.queue.pop_front() {
            let (state, kept) = (&at.state, self.queue.len() + self.visits.len() + self.arrivals.len());
            if !self.purse.allows(budget, kept * state.bytes_per_copy() + 32 * self.nodes.len()) {
                return;
            }
            problem.moves(state, 0, &mut moves);
            moves.extend(long_jump_moves(state).filter(|(buttons, _)| !buttons.has(Buttons::JUMP)));
            if state.guy().is_playing() && !state.guy().grounded {
                drop_the_idle(state, &mut moves);
            }
            for (buttons, ticks) in moves.drain(..) {
                let next = self.go(&at, buttons, ticks * self.roughness(state), false);
                if state.guy().grounded && !next.state.guy().grounded && next.state.guy().is_playing() {
                    plain_flights(state, buttons).for_each(|buttons| _ = self.go(&next, buttons, LONG_FLIGHT, false));
                }
            }
        }
    }

    /// How many times longer his moves are, and wider his places, than on the ground.
    fn roughness(&self, state: &GameState) -> u32 {
        if state.guy().grounded || self.is_close(state) || self.can_stay(state) { 1 } else { 2 }
    }

    fn is_close(&self, state: &GameState) -> bool {
        self.close.iter().any(|area| area.overlaps(state.guy().body()))
    }

    /// Holds `buttons` for `ticks`, or until he dies, wins, lands or comes to another ledge.
    fn go(&mut self, from: &Visit, buttons: Buttons, ticks: u32, is_kept: bool) -> Visit {
        let ledge = from.origin.map(|it| self.arrivals[it.arrival].0.0);
        let (mut state, mut has_flown) = (step_with(&from.state, buttons), !from.state.guy().grounded);
        for _ in 1..ticks {
            let is_down = self.ledges.under(&state).is_some_and(|it| has_flown || Some(it) != ledge);
            if is_down || state.status() != from.state.status() {
                break;
            }
            has_flown |= !state.guy().grounded;
            step_into(&state, buttons, &mut self.spare);
            std::mem::swap(&mut state, &mut self.spare);
        }
        let went = state.tick() - from.state.tick();
        self.purse.spend(u64::from(went.div_ceil(MOVE)));
        self.nodes.push((from.node, buttons, went));
        let origin = from.origin.filter(|_| state.status() != Status::Dead);
        self.note(Visit { node: self.nodes.len() as u32 - 1, state, origin }, is_kept)
    }

    /// Keeps what is new in `at`, and brings its origin up to date.
    fn note(&mut self, mut at: Visit, is_kept: bool) -> Visit {
        let (state, origin) = (&at.state, at.origin);
        let (world, status, tick) = (self.reader.world(state, near(state)), state.status(), state.tick());
        let here = match status {
            Status::Won => Some((Ledge::Goal, 0)),
            _ => self.ledges.under(state).map(|ledge| station_on(ledge, world, state)),
        };
        let last = origin.map(|it| self.arrivals[it.arrival].0);
        if let (Some(here), Some(last), Some(origin)) = (here, last, origin)
            && here != last
        {
            self.note_hop((last, here), origin, at.node, tick - origin.tick);
        }
        let is_own = self.is_close(state) && origin.is_some_and(|it| tick - it.tick <= OWN_FLIGHT);
        let is_new =
            status != Status::Won && self.seen.insert(self.key(state, world, here.or(last.filter(|_| is_own))));
        let is_a_new_visit =
            status == Status::Playing && self.can_stay(state) && self.visited.insert(self.visit_key(state));
        if let Some(here) = here.filter(|_| is_new || is_kept || is_a_new_visit) {
            let arrival = origin.filter(|_| Some(here) == last).map_or(self.arrivals.len(), |it| it.arrival);
            at.origin = Some(Origin { arrival, tick, column: state.guy().body().standing_cell().x });
            self.arrivals.extend((Some(here) != last).then(|| (here, at.clone())));
        }
        self.visits.extend(is_a_new_visit.then(|| at.clone()));
        self.queue.extend(is_new.then(|| at.clone()));
        at
    }

    fn note_hop(&mut self, ends: (Station, Station), origin: Origin, node: u32, ticks: u32) {
        let (mut flight, mut at) = (Vec::new(), (node, 0));
        while at.1 < ticks {
            let (before, buttons, went) = self.nodes[at.0 as usize];
            flight.push(buttons);
            at = (before, at.1 + went);
        }
        flight.dedup();
        let (hop, known) = (Hop { origin, node, fuss: (flight.len(), ticks) }, self.hops.entry(ends).or_default());
        match known.iter_mut().find(|it| it.origin.column == origin.column) {
            Some(other) => *other = std::cmp::min_by_key(*other, hop, |it| it.fuss),
            None => known.push(hop),
        }
        known.sort_by_key(|it| it.fuss);
        known.truncate(MOST_HOPS);
    }

    /// Whether he could stay somewhere like this: on his feet, on a ladder, in water or on a spring.
    fn can_stay(&self, state: &GameState) -> bool {
        let (guy, grid) = (state.guy(), &self.places.prover.grid);
        let holds = || {
            grid.index(grid.spot_of(guy.body()))
                .is_some_and(|spot| grid.facts(spot).intersects(SpotFacts::LADDER | SpotFacts::SWIM))
        };
        guy.grounded || guy.mode == Mode::BOUNCE && state.age(guy.since) < MOVE || holds()
    }

    fn visit_key(&self, state: &GameState) -> u64 {
        let world = self.reader.world(state, state.level().terrain().bounds());
        FxBuildHasher.hash_one((state.guy().body().standing_cell(), world, stirred(state), near_respawn(state)))
    }

    fn key(&self, state: &GameState, world: u64, from: Option<Station>) -> u64 {
        let guy = state.guy();
        if state.status() == Status::Dead {
            return FxBuildHasher.hash_one((state.respawn(), self.reader.progress(state)));
        }
        let fall =
            (2 * guy.velocity.y + guy.velocity.y.signum() * state.tuning().jump_speed / 2) / state.tuning().jump_speed;
        let motion =
            (guy.velocity.x.signum(), fall.min(1), state.can_jump(), guy.grounded, state.memory.spent_air_moves());
        let is_held = state.buttons().has(Buttons::JUMP) && guy.velocity.y < 0;
        let stride = IVec2::splat(TILE).min(IVec2::splat(state.tuning().run_speed * MOVE as i32));
        let place = (guy.body().feet() / (stride * self.roughness(state) as i32), self.is_close(state));
        FxBuildHasher.hash_one((from, world, place, motion, is_held, near_respawn(state)))
    }
}

/// Each stretch of a ride is a station, since he may have to get off and on again to go on with it.
fn station_on(ledge: Ledge, world: u64, state: &GameState) -> Station {
    let Ledge::Solid(id) = ledge else { return (ledge, world) };
    (ledge, FxBuildHasher.hash_one((world, state.entity(id).position / STRETCH)))
}

/// Far from his checkpoint, it makes no difference which it is: if he can't win from one, that is found beside it.
fn near_respawn(state: &GameState) -> Option<IVec2> {
    Some(state.respawn())
        .filter(|&feet| state.respawns().nth(1).is_some() && near(state).contains(Area::new(feet, IVec2::ZERO)))
}

/// In the air most buttons do nothing. Of moves that go one way and begin alike, the plainest is kept.
fn drop_the_idle(state: &GameState, moves: &mut Vec<(Buttons, u32)>) {
    let mut begun = Vec::new();
    moves.sort_by_key(|&(buttons, _)| buttons - ACROSS != Buttons::NONE);
    moves.retain(|&(buttons, _)| {
        let next = step_with(state, buttons);
        let beginning = (buttons & ACROSS, next.guy().velocity, next.guy().mode, next.memory.spent_air_moves());
        let is_new = !begun.contains(&beginning);
        begun.push(beginning);
        is_new
    });
}

/// What a player would hold until he lands, after `buttons` have taken him off the ground from `state`.
fn plain_flights(state: &GameState, buttons: Buttons) -> impl Iterator<Item = Buttons> {
    let way = [Buttons::LEFT, Buttons::NONE, Buttons::RIGHT][(state.guy().velocity.x.signum() + 1) as usize];
    let flights = match way {
        Buttons::NONE => [buttons | Buttons::LEFT, buttons | Buttons::RIGHT],
        _ if buttons.has(Buttons::JUMP) => [buttons, way],
        _ => [buttons, Buttons::NONE],
    };
    flights.into_iter().filter(move |_| buttons & ACROSS == way)
}
