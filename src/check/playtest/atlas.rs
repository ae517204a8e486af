//! Explores a level roughly, on the real step. It keeps a state for each place where he stood, and a flight for each
//! pair of ledges that one joins.

use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::ledges::{Ledge, Ledges};
use super::purse::Purse;
use super::situation::{Reader, near};
use crate::check::proof::Deaths;
use crate::check::proof::grid::{LADDER, SWIM};
use crate::check::search::{self, Places, long_moves};
use crate::rules::{Area, Buttons, GameState, Mode, Status, TILE, step_into, step_with};
use crate::timeline::{Puzzle, Tape};

/// A flight that has lasted longer than this is taken for any other that is like it, wherever that began.
const OWN_FLIGHT: u32 = 50;
/// The longest move that a run is followed in.
const MOVE: u32 = 8;

/// A ledge, with the world as it is round him there.
pub type Station = (Ledge, u64);

/// A state that a run leads to.
pub struct Stop {
    pub node: u32,
    pub state: GameState,
}

/// A run from one station to another.
#[derive(Clone, Copy)]
pub struct Hop {
    /// The index of the arrival that it begins at, and the node that it ends at.
    pub from: u32,
    pub node: u32,
    /// The tick in which he last stood before it, and for how many he then didn't.
    pub left_at: u32,
    pub ticks: u32,
}

/// Where he last stood: the index of his arrival there, and the tick.
type Origin = Option<(u32, u32)>;

pub struct Atlas<'a> {
    pub places: &'a Places<'a>,
    pub ledges: Ledges<'a>,
    pub reader: Reader,
    /// In the order found.
    pub stops: Vec<Stop>,
    pub arrivals: Vec<(Station, Stop)>,
    /// The first that was found between two stations, and the shortest.
    pub hops: BTreeMap<(Station, Station), [Hop; 2]>,
    purse: &'a Purse<'a>,
    /// The node that each was reached from, and by what. The first is the start.
    nodes: Vec<(u32, Buttons, u32)>,
    queue: VecDeque<(u32, GameState, Origin)>,
    seen: FxHashSet<u64>,
    stopped: FxHashSet<u64>,
    spare: GameState,
}

impl<'a> Atlas<'a> {
    pub fn new(places: &'a Places, purse: &'a Purse<'a>) -> Self {
        let (start, reader) = (places.proof.start, Reader::new(places.proof));
        let ledges = Ledges::new(places);
        let first = ledges.under(start).unwrap_or(Ledge::Toehold(start.level().start().into()));
        let arrivals = vec![((first, reader.world(start, near(start))), Stop { node: 0, state: start.clone() })];
        let (nodes, queue) = (vec![(0, Buttons::NONE, 0)], [(0, start.clone(), Some((0, 0)))].into());
        let (stops, (hops, seen, stopped)) = (vec![Stop { node: 0, state: start.clone() }], Default::default());
        Self { places, ledges, reader, stops, arrivals, hops, purse, nodes, queue, seen, stopped, spare: start.clone() }
    }

    /// The run from one node to another that follows from it.
    pub fn tape(&self, from: u32, to: u32) -> Tape<Buttons> {
        let nodes =
            std::iter::successors(Some(to), |&node| Some(self.nodes[node as usize].0)).take_while(|&node| node != from);
        let moves: Vec<_> = nodes.map(|node| self.nodes[node as usize]).collect();
        moves.into_iter().rev().map(|(_, buttons, ticks)| (buttons, ticks)).collect()
    }

    /// Takes in all of a run from the stop of this index, however like it is to what is known.
    pub fn follow(&mut self, stop: usize, tape: &Tape<Buttons>) {
        let mut at = (self.stops[stop].node, self.stops[stop].state.clone(), (stop == 0).then_some((0, 0)));
        for (buttons, mut ticks) in tape.runs() {
            while ticks > 0 && at.1.status() != Status::Won {
                let (state, went) = self.play(&at.1, at.2, buttons, ticks.min(MOVE));
                let (node, origin) = self.note((at.0, buttons, went), &state, at.2, true);
                (at, ticks) = ((node, state, origin), ticks - went);
            }
        }
    }

    /// Tries every move from every state that is unlike all before it. It leaves half of the time for what follows.
    pub fn explore(&mut self) {
        let (budget, mut moves) = (self.purse.budget().share(2), Vec::new());
        let problem = search::problem(self.places, None, Vec::new(), Deaths::Count, budget);
        while let Some((node, state, origin)) = self.queue.pop_front() {
            let kept = self.queue.len() + self.stops.len() + self.arrivals.len();
            if !self.purse.allows(budget, kept * state.bytes() + 32 * self.nodes.len()) {
                return;
            }
            problem.moves(&state, 0, &mut moves);
            moves.extend(long_moves(&state).filter(|(buttons, _)| !buttons.has(Buttons::JUMP)));
            self.purse.spend(moves.len() as u64);
            for (buttons, ticks) in moves.drain(..) {
                let (next, went) = self.play(&state, origin, buttons, ticks);
                self.note((node, buttons, went), &next, origin.filter(|_| next.status() != Status::Dead), false);
            }
        }
    }

    /// Holds `buttons` for `ticks`, or until he dies, wins or comes to another ledge. Says for how many it did.
    fn play(&mut self, from: &GameState, origin: Origin, buttons: Buttons, ticks: u32) -> (GameState, u32) {
        let (ledge, mut state) =
            (origin.map(|(arrival, _)| self.arrivals[arrival as usize].0.0), step_with(from, buttons));
        for went in 1..ticks {
            if state.status() != from.status() || self.ledges.under(&state).is_some_and(|it| Some(it) != ledge) {
                return (state, went);
            }
            step_into(&state, buttons, &mut self.spare);
            std::mem::swap(&mut state, &mut self.spare);
        }
        (state, ticks)
    }

    /// Keeps what is new in a `state` that a `step` has led to. Gives its node if it has one, and where he last stood.
    fn note(&mut self, step: (u32, Buttons, u32), state: &GameState, origin: Origin, is_kept: bool) -> (u32, Origin) {
        let (node, world, status) = (self.nodes.len() as u32, self.reader.world(state, near(state)), state.status());
        let here = match status {
            Status::Won => Some((Ledge::Goal, 0)),
            _ => self.ledges.under(state).map(|ledge| (ledge, world)),
        };
        let last = origin.map(|(arrival, _)| self.arrivals[arrival as usize].0);
        let mut is_used = is_kept;
        if let (Some(here), Some(last), Some((from, left_at))) = (here, last, origin)
            && here != last
        {
            let hop = Hop { from, node, left_at, ticks: state.tick() - left_at };
            let [_, shortest] = self.hops.entry((last, here)).or_insert([hop; 2]);
            *shortest = std::cmp::min_by_key(*shortest, hop, |it| it.ticks);
            is_used |= shortest.node == node;
        }
        if status == Status::Playing && self.is_a_stop(state) && self.stopped.insert(self.stop_key(state)) {
            self.stops.push(Stop { node, state: state.clone() });
            is_used = true;
        }
        let flown_from = last.filter(|_| origin.is_some_and(|(_, tick)| state.tick() - tick <= OWN_FLIGHT));
        let is_new = status != Status::Won && self.seen.insert(self.key(state, world, here.or(flown_from)));
        let origin = match here.filter(|_| is_new || is_kept) {
            Some(here) if Some(here) != last => {
                self.arrivals.push((here, Stop { node, state: state.clone() }));
                Some((self.arrivals.len() as u32 - 1, state.tick()))
            }
            Some(_) => origin.map(|(arrival, _)| (arrival, state.tick())),
            None => origin,
        };
        self.queue.extend(is_new.then(|| (node, state.clone(), origin)));
        self.nodes.extend((is_new || is_used).then_some(step));
        (node, origin)
    }

    /// Whether he could stay somewhere like this: on his feet, on a ladder, in water or on a spring.
    fn is_a_stop(&self, state: &GameState) -> bool {
        let (guy, grid) = (state.guy(), &self.places.proof.grid);
        let holds = || grid.index(grid.spot_of(guy.body())).is_some_and(|spot| grid.facts(spot) & (LADDER | SWIM) != 0);
        guy.grounded || guy.mode == Mode::BOUNCE && state.age(guy.since) < MOVE || holds()
    }

    fn stop_key(&self, state: &GameState) -> u64 {
        let world = self.reader.world(state, state.level().terrain().bounds());
        FxBuildHasher.hash_one((
            state.guy().body().standing_cell(),
            world,
            self.reader.scars(state),
            near_respawn(state),
        ))
    }

    fn key(&self, state: &GameState, world: u64, from: Option<Station>) -> u64 {
        let guy = state.guy();
        if state.status() == Status::Dead {
            return FxBuildHasher.hash_one((state.respawn(), self.reader.progress(state)));
        }
        let fall =
            (2 * guy.velocity.y + guy.velocity.y.signum() * state.tuning().jump_speed / 2) / state.tuning().jump_speed;
        let motion = (guy.velocity.x.signum(), fall.min(1), state.can_jump(), guy.grounded, state.memory.spent());
        let is_held = state.buttons().has(Buttons::JUMP) && guy.velocity.y < 0;
        let stride = IVec2::splat(TILE).min(IVec2::splat(state.tuning().run_speed * MOVE as i32));
        FxBuildHasher.hash_one((
            from,
            world,
            guy.body().feet() / stride,
            motion,
            is_held,
            self.reader.scars(state),
            near_respawn(state),
        ))
    }
}

/// Far from his checkpoint, it makes no difference which it is: if he can't win from one, that is found beside it.
fn near_respawn(state: &GameState) -> Option<IVec2> {
    Some(state.respawn())
        .filter(|&feet| state.respawns().nth(1).is_some() && near(state).contains(Area::new(feet, IVec2::ZERO)))
}
