//! Looks for inputs that take any pure step function to a goal.
//!
//! There are far too many states to visit them all, so the search goes first where things are newest. A *grain* is a
//! level of detail at which states are compared. At the coarsest, many different states count as alike. At the finest,
//! only states with the same future do. How it works:
//!
//! 1. A new state is filed under the coarsest grain at which nothing like it has been seen. If it is new at none, it is
//!    dropped.
//! 2. Each turn takes one state from a grain's queue and tries every move from it. That state is then queued at the next
//!    finer grain, which offers more moves.
//! 3. While the search keeps getting nearer to the goal, turns go to the coarsest grain's most promising state.
//! 4. When it stalls, some turns go to finer grains, and every other turn goes to the least explored region, wherever that
//!    is. So bad hints slow the search down, but lose no solution.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Tape;

/// The number of levels of detail at which a [`Search`] compares states. Grain 0 is the coarsest.
pub const GRAINS: usize = 4;
/// After this many turns without getting nearer to the goal, the search widens.
const TURNS_BEFORE_WIDENING: u32 = 48;
/// In ranking a state, each tick that is still to go counts as this many ticks already spent.
const DISTANCE_WEIGHT: u64 = 8;
/// The cost of changing the input, in ticks. It makes steady runs come first.
const INPUT_CHANGE_COST: u32 = 3;
/// No move costs more ticks than this. Otherwise a long wait would never be followed up.
const MAX_MOVE_COST: u32 = 64;
/// The cost, in ticks, of each earlier state in the same region. It makes a dead end fill up, so that the search moves on.
const CROWDING_COST: u64 = 6;

/// A step function with a goal, and hints on how to search it. Bad hints only slow a [`Search`] down.
pub trait Searchable {
    /// One moment of a run.
    type State: Clone;
    /// The input of one step.
    type Input: Copy + PartialEq;

    /// Adds to `moves` each input that is worth trying from `state`, with the number of ticks to hold it for.
    ///
    /// `grain` is the level of detail, from 0 for the coarsest. A higher one asks for more and finer moves.
    fn moves(&self, state: &Self::State, grain: usize, moves: &mut Vec<(Self::Input, u32)>);

    /// Holds `input` for `ticks`, starting from `state`. It must give the same outcome every time.
    fn play(&mut self, state: &Self::State, input: Self::Input, ticks: u32) -> MoveOutcome<Self::State>;

    /// Returns a hash that is equal for states that count as alike, so that the search explores only one of them.
    /// `grain` is the level of detail, from 0 for the coarsest. A higher one tells more states apart.
    fn key(&self, state: &Self::State, grain: usize) -> u64;

    /// Guesses how far `state` is from the goal, and says which region it is in. A region is any neighbourhood of
    /// states, and the search spreads its effort over them.
    fn estimate(&mut self, state: &Self::State) -> Estimate;

    /// Estimates the memory that keeping `state` takes.
    fn bytes(&self, _state: &Self::State) -> usize {
        size_of::<Self::State>()
    }
}

/// What came of holding an input.
#[derive(Debug)]
pub enum MoveOutcome<S> {
    /// The goal was reached after this many ticks.
    Solved(u32),
    /// The goal can no longer be reached.
    Lost,
    /// The run goes on from this state.
    Open(S),
}

/// A guess at how promising a state is.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The number of ticks to the goal.
    pub distance: u64,
    /// A number that is the same for all states in one neighbourhood. The search spreads its effort over these.
    pub region: u64,
}

/// Where a [`Search`] stands after a turn.
#[derive(Debug, PartialEq, Eq)]
pub enum SearchStatus<I> {
    /// These inputs reach the goal.
    Solved(Tape<I>),
    /// There is more to try.
    InProgress,
    /// Every move has been tried from every state, and none reaches the goal.
    Exhausted,
}

/// The index of a [`SearchNode`] in its search.
type NodeIndex = u32;

/// A move that leads on from the node `parent`: `input`, held for `ticks`.
#[derive(Clone, Copy)]
struct Link<I> {
    parent: NodeIndex,
    input: I,
    ticks: u32,
}

/// A state that the search has reached.
struct SearchNode<I> {
    /// The move that led here. The start has none.
    link: Option<Link<I>>,
    /// The index of its state among the stored ones. Most nodes are never expanded, so to save memory a state is
    /// recomputed and stored only when its node first is.
    state_index: Option<u32>,
    /// The cost of the run from the start to here, in ticks.
    cost: u32,
    estimate: Estimate,
    /// For each grain, whether that grain's moves have been tried from here.
    is_expanded: [bool; GRAINS],
}

/// A queue of nodes with their ranks, which yields the least rank first.
type NodeQueue = BinaryHeap<Reverse<(u64, NodeIndex)>>;

/// What the search has seen at one grain, and the nodes that are waiting to be expanded at it. Each is in both queues.
#[derive(Default)]
struct Frontier {
    seen_keys: FxHashSet<u64>,
    /// The number of nodes that have been queued in each region.
    nodes_in_region: FxHashMap<u64, u32>,
    most_promising: NodeQueue,
    least_crowded: NodeQueue,
}

impl Frontier {
    /// Estimates the memory that these queues and sets of seen states hold, including the overhead of the hash tables.
    fn bytes(&self) -> usize {
        const PER_KEY: usize = 11;
        const PER_REGION: usize = 20;
        const PER_QUEUED_NODE: usize = 16;
        PER_KEY * self.seen_keys.capacity()
            + PER_REGION * self.nodes_in_region.capacity()
            + PER_QUEUED_NODE * (self.most_promising.capacity() + self.least_crowded.capacity())
    }
}

/// A search in progress. It reads no clock: the caller gives it one [`turn`](Self::turn) after another, for as long as
/// the caller likes.
pub struct Search<P: Searchable> {
    /// What is being searched.
    pub problem: P,
    nodes: Vec<SearchNode<P::Input>>,
    /// The states of the nodes that have been expanded.
    states: Vec<P::State>,
    /// The memory that `states` takes.
    state_bytes: usize,
    /// One for each grain.
    frontiers: [Frontier; GRAINS],
    /// The moves of the present turn. The list is kept to reuse its memory.
    moves: Vec<(P::Input, u32)>,
    moves_played: u64,
    /// The least estimated distance to the goal of any state so far.
    least_distance: u64,
    turns_without_progress: u32,
}

impl<P: Searchable> Search<P> {
    /// Begins a search of `problem` from `start`, which must not be the goal itself.
    pub fn new(mut problem: P, start: P::State) -> Self {
        let estimate = problem.estimate(&start);
        let root = SearchNode { link: None, state_index: Some(0), cost: 0, estimate, is_expanded: [false; GRAINS] };
        let mut search = Self {
            nodes: vec![root],
            state_bytes: problem.bytes(&start),
            states: vec![start],
            problem,
            frontiers: Default::default(),
            moves: Vec::new(),
            moves_played: 0,
            least_distance: estimate.distance,
            turns_without_progress: 0,
        };
        search.enqueue(0, 0);
        search
    }

    /// Returns how many states the search has looked at, which is one for each move that it has tried.
    pub fn states_explored(&self) -> u64 {
        self.moves_played
    }

    /// Returns how many turns have passed since the search last got nearer to the goal.
    pub fn turns_without_progress(&self) -> u32 {
        self.turns_without_progress
    }

    /// Estimates the memory that the search holds.
    pub fn bytes(&self) -> usize {
        self.state_bytes + size_of_val(&self.nodes[..]) + self.frontiers.iter().map(Frontier::bytes).sum::<usize>()
    }

    /// Advances the search by picking one state and trying every move from it.
    ///
    /// A state is tried again later at the next grain, or level of detail, which offers more and finer moves.
    pub fn turn(&mut self) -> SearchStatus<P::Input> {
        let Some((parent, grain)) = self.pick_node() else { return SearchStatus::Exhausted };
        let Some(state_index) = self.load_state(parent) else { return SearchStatus::InProgress };
        self.turns_without_progress = self.turns_without_progress.wrapping_add(1);
        if grain + 1 < GRAINS {
            self.enqueue(parent, grain + 1);
        }

        self.moves.clear();
        self.problem.moves(&self.states[state_index], grain, &mut self.moves);
        for move_index in 0..self.moves.len() {
            let (input, ticks) = self.moves[move_index];
            self.moves_played += 1;
            match self.problem.play(&self.states[state_index], input, ticks) {
                MoveOutcome::Solved(ticks) => return SearchStatus::Solved(self.tape_to(Link { parent, input, ticks })),
                MoveOutcome::Open(state) => self.add_if_new(Link { parent, input, ticks }, &state),
                MoveOutcome::Lost => {}
            }
        }
        SearchStatus::InProgress
    }

    /// Returns the state with the least `score` among those that moves have been tried from, and the inputs that lead to
    /// it. A state whose score is `None` is left out.
    pub fn run_to_least(&self, score: impl Fn(&P::State) -> Option<u64>) -> Option<(Tape<P::Input>, P::State)> {
        let stored = self.nodes.iter().filter_map(|node| Some((node.link, &self.states[node.state_index? as usize])));
        let scored = stored.filter_map(|(link, state)| Some((score(state)?, link, state)));
        let (_, link, state) = scored.min_by_key(|&(score, ..)| score)?;
        Some((link.map_or_else(Tape::default, |link| self.tape_to(link)), state.clone()))
    }

    /// Plays `run` from the start, and goes on searching from its end as well. This lets another method help the search
    /// past a hard spot.
    pub fn add_run(&mut self, run: &Tape<P::Input>) -> SearchStatus<P::Input> {
        let mut parent: NodeIndex = 0;
        for (input, ticks) in run.runs() {
            let Some(state_index) = self.load_state(parent) else { return SearchStatus::InProgress };
            let state = match self.problem.play(&self.states[state_index], input, ticks) {
                MoveOutcome::Solved(ticks) => return SearchStatus::Solved(self.tape_to(Link { parent, input, ticks })),
                MoveOutcome::Open(state) => state,
                MoveOutcome::Lost => return SearchStatus::InProgress,
            };
            parent = self.add_node(Link { parent, input, ticks }, &state);
        }
        self.enqueue(parent, 0);
        self.turns_without_progress = 0;
        SearchStatus::InProgress
    }

    /// Takes the next state to try moves from out of the queues. Returns its node, and the grain to try it at: the
    /// level of detail, where 0 is the coarsest. Returns `None` if every queue is empty.
    ///
    /// While the search makes progress, that is the most promising node of the coarsest grain that has one. Once it has
    /// stalled, each grain gets a quarter as many turns as the one before, and odd turns go to the least explored
    /// region.
    fn pick_node(&mut self) -> Option<(NodeIndex, usize)> {
        let stalled_turn = self.turns_without_progress.saturating_sub(TURNS_BEFORE_WIDENING);
        // One number in four ends in at least two 1 bits, one in sixteen ends in at least four, and so on.
        let preferred_grain = ((stalled_turn / 2).trailing_ones() as usize / 2).min(GRAINS - 1);
        for grain in (preferred_grain..GRAINS).chain(0..preferred_grain) {
            let frontier = &mut self.frontiers[grain];
            let queue =
                if stalled_turn.is_multiple_of(2) { &mut frontier.most_promising } else { &mut frontier.least_crowded };
            while let Some(Reverse((_, index))) = queue.pop() {
                // The node may have been taken from the other queue already.
                let node = &mut self.nodes[index as usize];
                if !node.is_expanded[grain] {
                    node.is_expanded[grain] = true;
                    return Some((index, grain));
                }
            }
        }
        None
    }

    /// Returns the index in `self.states` of the state of the node `index`. To save memory, a node's state isn't stored
    /// until it is needed, so this may first replay the move from the node's parent.
    ///
    /// Returns `None` only if that move doesn't give the same outcome the second time.
    fn load_state(&mut self, index: NodeIndex) -> Option<usize> {
        let node = &self.nodes[index as usize];
        if let Some(state_index) = node.state_index {
            return Some(state_index as usize);
        }
        let link = node.link?;
        let parent_state = &self.states[self.nodes[link.parent as usize].state_index? as usize];
        let MoveOutcome::Open(state) = self.problem.play(parent_state, link.input, link.ticks) else { return None };

        let state_index = self.states.len();
        self.nodes[index as usize].state_index = Some(state_index as u32);
        self.state_bytes += self.problem.bytes(&state);
        self.states.push(state);
        Some(state_index)
    }

    /// Adds a node for `state`, which the move `link` leads to, unless the search has seen such a state already.
    ///
    /// States are compared at several grains, or levels of detail. The node is queued at the coarsest where it is new.
    fn add_if_new(&mut self, link: Link<P::Input>, state: &P::State) {
        let Some(grain) = self.mark_as_seen(state) else { return };
        let index = self.add_node(link, state);
        self.enqueue(index, grain);
    }

    /// Adds a node for `state`, which the move `link` leads to, and returns its index.
    fn add_node(&mut self, link: Link<P::Input>, state: &P::State) -> NodeIndex {
        let parent = &self.nodes[link.parent as usize];
        let mut move_cost = link.ticks.min(MAX_MOVE_COST);
        if parent.link.is_some_and(|previous| previous.input != link.input) {
            move_cost += INPUT_CHANGE_COST;
        }
        let cost = parent.cost.saturating_add(move_cost);
        let estimate = self.problem.estimate(state);
        if estimate.distance < self.least_distance {
            self.least_distance = estimate.distance;
            self.turns_without_progress = 0;
        }
        self.nodes.push(SearchNode {
            link: Some(link),
            state_index: None,
            cost,
            estimate,
            is_expanded: [false; GRAINS],
        });
        self.nodes.len() as NodeIndex - 1
    }

    /// Records `state` as seen at the coarsest grain where it is new, and returns that grain. A grain is a level of
    /// detail at which states are compared, and 0 is the coarsest. Returns `None` if the state is new at none.
    fn mark_as_seen(&mut self, state: &P::State) -> Option<usize> {
        for (grain, frontier) in self.frontiers.iter_mut().enumerate() {
            if frontier.seen_keys.insert(self.problem.key(state, grain)) {
                return Some(grain);
            }
        }
        None
    }

    /// Queues the node `index` to have its moves tried at `grain`, a level of detail.
    ///
    /// It goes into two queues. One ranks it mainly by its distance from the goal. The other ranks it mainly by how
    /// many nodes were queued in its region before it, which leads the search to unexplored places.
    fn enqueue(&mut self, index: NodeIndex, grain: usize) {
        let node = &self.nodes[index as usize];
        let frontier = &mut self.frontiers[grain];
        let nodes_in_region = frontier.nodes_in_region.entry(node.estimate.region).or_default();
        let crowd = u64::from(*nodes_in_region);
        *nodes_in_region += 1;

        let distance = node.estimate.distance;
        let cost = u64::from(node.cost) + CROWDING_COST * crowd;
        frontier.most_promising.push(Reverse((distance.saturating_mul(DISTANCE_WEIGHT).saturating_add(cost), index)));
        frontier.least_crowded.push(Reverse((distance.saturating_add(crowd * crowd), index)));
    }

    /// Returns the inputs that lead from the start of the search to the end of the move `last`.
    fn tape_to(&self, last: Link<P::Input>) -> Tape<P::Input> {
        let mut moves_from_last = Vec::new();
        let mut next = Some(last);
        while let Some(link) = next {
            moves_from_last.push((link.input, link.ticks));
            next = self.nodes[link.parent as usize].link;
        }
        moves_from_last.into_iter().rev().collect()
    }
}

impl<P: Searchable> fmt::Debug for Search<P> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Search")
            .field("states_explored", &self.moves_played)
            .field("least_distance", &self.least_distance)
            .field("turns_without_progress", &self.turns_without_progress)
            .finish_non_exhaustive()
    }
}
