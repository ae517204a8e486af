//! Looks for inputs that take any pure step function to a goal.
//!
//! There are far too many states to visit, so they are sorted by how new they are. A state goes to the coarsest
//! *grain* at which nothing like it has been seen. While the coarsest states lead nearer, only they are tried. When
//! they stall, turns go to finer grains too, and to the least crowded places, wherever those are. The finest grain
//! merges nothing that differs, so no state is lost for good.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Tape;

/// How many grains there are. 0 is the coarsest.
pub const GRAINS: usize = 4;
/// Turns without getting nearer, after which the search widens.
const PATIENCE: u32 = 48;
/// A tick still to go counts as this many ticks spent.
const GREED: u64 = 8;
/// What a change of input costs, in ticks, so that steady runs are tried first.
const CHANGE_COST: u32 = 3;
/// No move costs more ticks than this, or a long wait would never be followed up.
const LONGEST_COST: u32 = 64;
/// What each earlier state in the same place costs, in ticks, so that a dead end fills up.
const CROWD_COST: u64 = 6;

/// A step function with a goal, and hints on how to search it. Bad hints only slow a [`Search`] down.
pub trait Searchable {
    /// One moment.
    type State: Clone;
    /// What one step takes.
    type Input: Copy + PartialEq;

    /// Adds to `moves` each input worth trying at `grain`, with the ticks to hold it for.
    fn moves(&self, state: &Self::State, grain: usize, moves: &mut Vec<(Self::Input, u32)>);

    /// Holds `input` for `ticks`. It must give the same outcome every time.
    fn play(&mut self, state: &Self::State, input: Self::Input, ticks: u32) -> MoveOutcome<Self::State>;

    /// The same number for states that are alike at `grain`.
    fn key(&self, state: &Self::State, grain: usize) -> u64;

    /// A guess at how a state stands.
    fn estimate(&mut self, state: &Self::State) -> Estimate;

    /// About how much memory a state takes.
    fn bytes(&self, _state: &Self::State) -> usize {
        size_of::<Self::State>()
    }
}

/// What came of holding an input.
pub enum MoveOutcome<S> {
    /// The goal was reached after this many ticks.
    Solved(u32),
    /// The goal can no longer be reached.
    Lost,
    /// Neither.
    Open(S),
}

/// How a state stands.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// Ticks to the goal.
    pub distance: u64,
    /// Names its neighbourhood. The search spreads its effort over these.
    pub region: u64,
}

/// Where a [`Search`] stands after a turn.
#[derive(Debug, PartialEq, Eq)]
pub enum SearchStatus<I> {
    /// These inputs reach the goal.
    Solved(Tape<I>),
    /// There is more to try.
    InProgress,
    /// Every move has been tried from every state.
    Exhausted,
}

struct Node<I> {
    /// The node that it was reached from, and by what. The start has none.
    from: Option<(u32, I, u32)>,
    /// Its index in the kept states. Most nodes are never tried, so a state is made again when it first is.
    state: Option<u32>,
    cost: u32,
    estimate: Estimate,
    /// A bit for each grain that it has been tried at.
    tried: u8,
}

/// Nodes, least rank first.
type Queue = BinaryHeap<Reverse<(u64, u32)>>;

#[derive(Default)]
struct Grain {
    seen: FxHashSet<u64>,
    crowds: FxHashMap<u64, u32>,
    nearest: Queue,
    loneliest: Queue,
}

/// A search in progress. The caller gives it [`turn`](Self::turn)s for as long as it likes; it reads no clock.
pub struct Search<P: Searchable> {
    /// What is being searched.
    pub problem: P,
    nodes: Vec<Node<P::Input>>,
    states_explored: Vec<P::State>,
    state_bytes: usize,
    grains: [Grain; GRAINS],
    moves: Vec<(P::Input, u32)>,
    played: u64,
    least_distance: u64,
    turns_without_progress: u32,
}

impl<P: Searchable> Search<P> {
    /// A search from `start`, which is not itself the goal.
    pub fn new(mut puzzle: P, start: P::State) -> Self {
        let estimate = puzzle.estimate(&start);
        let mut search = Self {
            nodes: vec![Node { from: None, state: Some(0), cost: 0, estimate, tried: 0 }],
            state_bytes: puzzle.bytes(&start),
            states_explored: vec![start],
            problem: puzzle,
            grains: Default::default(),
            moves: Vec::new(),
            played: 0,
            least_distance: estimate.distance,
            turns_without_progress: 0,
        };
        search.enqueue(0, 0);
        search
    }

    /// How many states it has looked at.
    pub fn states_explored(&self) -> u64 {
        self.played
    }

    /// For how many turns it has got no nearer.
    pub fn turns_without_progress(&self) -> u32 {
        self.turns_without_progress
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let grain = |it: &Grain| {
            11 * it.seen.capacity() + 20 * it.crowds.capacity() + 16 * (it.nearest.capacity() + it.loneliest.capacity())
        };
        self.state_bytes + size_of_val(&self.nodes[..]) + self.grains.iter().map(grain).sum::<usize>()
    }

    /// Tries every move from one state.
    pub fn turn(&mut self) -> SearchStatus<P::Input> {
        let Some((parent, grain)) = self.choose() else { return SearchStatus::Exhausted };
        let Some(state) = self.state_of(parent) else { return SearchStatus::InProgress };
        self.turns_without_progress = self.turns_without_progress.wrapping_add(1);
        if grain + 1 < GRAINS {
            self.enqueue(parent, grain + 1);
        }
        self.moves.clear();
        self.problem.moves(&self.states_explored[state], grain, &mut self.moves);
        for index in 0..self.moves.len() {
            let (input, ticks) = self.moves[index];
            self.played += 1;
            match self.problem.play(&self.states_explored[state], input, ticks) {
                MoveOutcome::Solved(ticks) => return SearchStatus::Solved(self.tape((parent, input, ticks))),
                MoveOutcome::Open(next) => self.add((parent, input, ticks), &next),
                MoveOutcome::Lost => {}
            }
        }
        SearchStatus::InProgress
    }

    /// Once stalled, each grain gets a quarter of the turns of the one before, and gives every other one to lonely places.
    fn choose(&mut self) -> Option<(u32, usize)> {
        let turn = self.turns_without_progress.saturating_sub(PATIENCE);
        let first = ((turn / 2).trailing_ones() as usize / 2).min(GRAINS - 1);
        for grain in (first..GRAINS).chain(0..first) {
            let Grain { nearest, loneliest, .. } = &mut self.grains[grain];
            let queue = if turn.is_multiple_of(2) { nearest } else { loneliest };
            while let Some(Reverse((_, index))) = queue.pop() {
                let tried = &mut self.nodes[index as usize].tried;
                if *tried & 1 << grain == 0 {
                    *tried |= 1 << grain;
                    return Some((index, grain));
                }
            }
        }
        None
    }

    fn state_of(&mut self, index: u32) -> Option<usize> {
        let node = &self.nodes[index as usize];
        if let (None, Some((parent, input, ticks))) = (node.state, node.from) {
            let before = &self.states_explored[self.nodes[parent as usize].state? as usize];
            let MoveOutcome::Open(state) = self.problem.play(before, input, ticks) else { return None };
            self.nodes[index as usize].state = Some(self.states_explored.len() as u32);
            self.state_bytes += self.problem.bytes(&state);
            self.states_explored.push(state);
        }
        self.nodes[index as usize].state.map(|state| state as usize)
    }

    fn add(&mut self, from: (u32, P::Input, u32), state: &P::State) {
        let is_new = |&grain: &usize| self.grains[grain].seen.insert(self.problem.key(state, grain));
        let Some(grain) = (0..GRAINS).find(is_new) else { return };
        let (parent, input, ticks) = (&self.nodes[from.0 as usize], from.1, from.2);
        let changed = parent.from.is_some_and(|(_, before, _)| before != input);
        let cost = parent.cost.saturating_add(ticks.min(LONGEST_COST) + CHANGE_COST * u32::from(changed));
        let estimate = self.problem.estimate(state);
        if estimate.distance < self.least_distance {
            (self.least_distance, self.turns_without_progress) = (estimate.distance, 0);
        }
        self.nodes.push(Node { from: Some(from), state: None, cost, estimate, tried: 0 });
        self.enqueue(self.nodes.len() as u32 - 1, grain);
    }

    fn enqueue(&mut self, index: u32, grain: usize) {
        let (node, grain) = (&self.nodes[index as usize], &mut self.grains[grain]);
        let crowd = grain.crowds.entry(node.estimate.region).or_default();
        let (earlier, cost) = (u64::from(*crowd), u64::from(node.cost));
        *crowd += 1;
        let rank = node.estimate.distance.saturating_mul(GREED).saturating_add(cost + CROWD_COST * earlier);
        grain.nearest.push(Reverse((rank, index)));
        grain.loneliest.push(Reverse((node.estimate.distance.saturating_add(earlier * earlier), index)));
    }

    fn tape(&self, last: (u32, P::Input, u32)) -> Tape<P::Input> {
        let moves: Vec<_> = std::iter::successors(Some(last), |&(node, ..)| self.nodes[node as usize].from).collect();
        moves.into_iter().rev().map(|(_, input, ticks)| (input, ticks)).collect()
    }
}
