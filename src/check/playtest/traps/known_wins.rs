//! Remembers the situations from which a win is known, so that a search can stop as soon as it gets to one.

use std::cell::RefCell;

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::playtest::changes::{
    ProgressHasher, nearby_permanent_changes, permanent_changes_hash, player_cell, ticks_until_settled,
};
use crate::rules::{Buttons, GameState, Id, Mode, states_along, step_with};
use crate::timeline::Tape;

/// The most entities whose changes are tracked however far away the player is.
const MAX_CONSUMABLES: usize = 4;

/// A summary of a state in which the player is standing. States with the same summary are assumed to be equally winnable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Situation {
    cell: IVec2,
    /// A hash of the player's progress and of the crates' positions.
    world_hash: u64,
    /// A hash of the permanent changes nearby and to the consumables, or 0 if there are none.
    changes_hash: u64,
    /// Whether every temporary change, such as a crumbled block, is over.
    is_settled: bool,
    /// Where the player respawns. It is set only if the known win from here involves dying.
    respawn: Option<IVec2>,
}

/// What is known about the way to a win from some situation.
#[derive(Clone, Copy, Default)]
struct WayToWin {
    /// Roughly how long it takes.
    ticks: u32,
    involves_death: bool,
}

/// The search that is now looking for a way to a known win.
#[derive(Default)]
struct CurrentSearch {
    /// Unless the player dies on the way, the search must reach a situation that is fewer ticks from a win than this.
    ticks_to_beat: u32,
    deaths_at_start: u32,
    cells_stood_in: FxHashSet<IVec2>,
}

/// The situations from which a win is known.
///
/// A search problem keeps a reference to this while more wins are added, so it is updated through shared references.
pub struct KnownWins<'a> {
    progress: &'a ProgressHasher,
    /// The entities that the first winning run uses up, such as an enemy that it bounces on. Using one up too early can
    /// be a trap, however far from it the player then goes.
    pub consumables: Vec<Id>,
    ticks_to_win: RefCell<FxHashMap<Situation, u32>>,
    /// The cells of all the situations in `ticks_to_win`, for a quick first test.
    cells: RefCell<FxHashSet<IVec2>>,
    current_search: RefCell<CurrentSearch>,
}

impl<'a> KnownWins<'a> {
    /// Starts with the situations along `win`, a run that wins from `start`.
    pub fn new(progress: &'a ProgressHasher, start: &GameState, win: &Tape<Buttons>) -> Self {
        let known = Self {
            progress,
            consumables: entities_used_up_by(start, win),
            ticks_to_win: RefCell::default(),
            cells: RefCell::default(),
            current_search: RefCell::default(),
        };
        known.add_run(start, win);
        known
    }

    /// Reduces `state` to the key under which wins are remembered: the player's cell, their progress, and what they
    /// have changed. States with the same key are assumed to be equally winnable.
    ///
    /// The respawn point is left out, since it matters only to a win that involves dying.
    fn situation(&self, state: &GameState) -> Situation {
        Situation {
            cell: player_cell(state),
            world_hash: self.progress.world_hash(state),
            changes_hash: permanent_changes_hash(state, &self.consumables),
            is_settled: ticks_until_settled(state) == 0,
            respawn: None,
        }
    }

    /// Returns whether the player is standing in a situation from which a win is known.
    pub fn contains(&self, state: &GameState) -> bool {
        self.way_to_win(state).is_some()
    }

    /// Returns whether a win is known from any of `cells`, in any state of the level.
    pub fn has_win_from_any(&self, cells: &FxHashSet<IVec2>) -> bool {
        !self.cells.borrow().is_disjoint(cells)
    }

    /// Looks up the known win from `state`, preferring one without a death. The player must be standing to have one.
    fn way_to_win(&self, state: &GameState) -> Option<WayToWin> {
        let is_standing = state.guy().is_playing() && state.guy().grounded;
        if !is_standing || !self.cells.borrow().contains(&player_cell(state)) {
            return None;
        }
        let ticks_to_win = self.ticks_to_win.borrow();
        let situation = self.situation(state);
        if let Some(&ticks) = ticks_to_win.get(&situation) {
            return Some(WayToWin { ticks, involves_death: false });
        }
        let &ticks = ticks_to_win.get(&Situation { respawn: Some(state.respawn()), ..situation })?;
        Some(WayToWin { ticks, involves_death: true })
    }

    /// Records that a win is known from every cell in which a run stands. The run plays `tape` from `start`, and must
    /// end in a win or in a situation from which one is known.
    pub fn add_run(&self, start: &GameState, tape: &Tape<Buttons>) {
        struct Footing {
            situation: Situation,
            tick: u32,
            deaths: u32,
            respawn: IVec2,
        }
        let footing_in = |state: &GameState| Footing {
            situation: self.situation(state),
            tick: state.tick(),
            deaths: state.deaths(),
            respawn: state.respawn(),
        };
        let mut footings = vec![footing_in(start)];
        let mut last_cell = player_cell(start);
        let mut state = start.clone();
        for buttons in tape.inputs() {
            state = step_with(&state, buttons);
            if state.guy().grounded && player_cell(&state) != last_cell {
                last_cell = player_cell(&state);
                footings.push(footing_in(&state));
            }
        }

        let end = state;
        let rest_of_way = self.way_to_win(&end).unwrap_or_default();
        for Footing { mut situation, tick, deaths, respawn } in footings {
            // A way that involves dying works only for a player who would respawn in the same place.
            if rest_of_way.involves_death || end.deaths() > deaths {
                situation.respawn = Some(respawn);
            }
            self.ticks_to_win.borrow_mut().entry(situation).or_insert(rest_of_way.ticks + end.tick() - tick);
            self.cells.borrow_mut().insert(situation.cell);
        }
    }

    /// Prepares for a search from `start` for a way to any known win. It resets the record of the last search, and
    /// works out how near to a win this one must get. The search then passes its states to [`KnownWins::ends_search`].
    pub fn begin_search(&self, start: &GameState) {
        // A situation covers only the changes near the player, so walking away from one would look like undoing it. If
        // the player has changed something here, the search must get nearer to a win than this cell was before that.
        let situation = self.situation(start);
        let mut ticks_to_beat = u32::MAX;
        if situation.changes_hash != 0
            && let Some(&ticks) =
                self.ticks_to_win.borrow().get(&Situation { changes_hash: 0, is_settled: true, ..situation })
        {
            ticks_to_beat = ticks;
        }
        let mut search = self.current_search.borrow_mut();
        search.ticks_to_beat = ticks_to_beat;
        search.deaths_at_start = start.deaths();
        search.cells_stood_in.clear();
    }

    /// Returns whether the current search has succeeded by reaching `state`, because a win is known from there. It also
    /// records the cell that the player stands in.
    pub fn ends_search(&self, state: &GameState) -> bool {
        let mut search = self.current_search.borrow_mut();
        if state.guy().grounded {
            search.cells_stood_in.insert(player_cell(state));
        }
        // A death resets what the player has changed, so after one any known win will do.
        let has_died = state.deaths() > search.deaths_at_start;
        self.way_to_win(state).is_some_and(|way| has_died || way.ticks < search.ticks_to_beat)
    }

    /// Returns the cells in which the player stood during the latest search.
    pub fn cells_of_last_search(&self) -> Vec<IVec2> {
        self.current_search.borrow().cells_stood_in.iter().copied().collect()
    }

    /// Returns the cells in which the player stood during the latest search, and forgets them.
    pub fn take_cells_of_last_search(&self) -> FxHashSet<IVec2> {
        std::mem::take(&mut self.current_search.borrow_mut().cells_stood_in)
    }
}

/// Returns the last few entities that the run `win` changes permanently by bouncing on them, such as stomped enemies.
/// The win may depend on those bounces, so using one up too early can leave the player stuck.
fn entities_used_up_by(start: &GameState, win: &Tape<Buttons>) -> Vec<Id> {
    let mut used_up = Vec::new();
    for state in states_along(start, win.inputs()).filter(|state| state.guy().mode == Mode::BOUNCE) {
        for entity in nearby_permanent_changes(&state) {
            if !used_up.contains(&entity.id) {
                used_up.push(entity.id);
            }
        }
    }
    used_up.split_off(used_up.len().saturating_sub(MAX_CONSUMABLES))
}
