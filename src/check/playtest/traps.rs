//! Looks for a way on from each place where he stood: to a win, or to a place that is known to have one. Where there is
//! none, it tries to prove so.

use std::cell::{Cell, RefCell};

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::atlas::ReachabilityGraph;
use super::findings::{Finding, FindingKind};
use super::ledges::Ledge;
use super::purse::PlaytestBudget;
use super::situation::{Reader, scarred, scars, spent, stirred, unrest};
use crate::check::audit::confirm_obstacle;
use crate::check::declared::pushable_solids;
use crate::check::escalation::size_in_screens;
use crate::check::options::Deaths;
use crate::check::proof::{PRECISION_LEVELS, Prover};
use crate::check::report::Verdict;
use crate::check::search::{self, LevelSearchProblem};
use crate::check::target::Target;
use crate::rules::{Area, Buttons, Entity, GameState, Id, Mode, Status, TILE, state_after, states_along, step_with};
use crate::timeline::Tape;

/// Turns of getting no nearer that a search is given: at first, then after each proof that fails, and to get to a ledge.
const GLANCE: u32 = 25;
const PATIENCE: [u32; PRECISION_LEVELS.len()] = [200, 1_000, 4_000, 15_000];
const HUNT: u32 = 2_000;
/// The longest that he waits for the level to settle before a glance, and to come to rest himself.
const SHORT_WAIT: u32 = 600;
const BRAKING: u32 = 120;
/// After so many glances have failed for nothing, as they do where the way on leads far from the goal, a row of hops from
/// his ledge to the goal counts as a way on.
const MISSES: usize = 3;
const LOOKING: &str = "looking for traps";
const MOST_HELPS: usize = 4;
/// How far out of his way he may go to get to a ledge.
const DETOUR: IVec2 = IVec2::splat(40 * TILE);
const ECHO: IVec2 = IVec2::splat(TILE);

/// A cell, the world, what is scarred near it, whether all is at rest, and the respawn if the way on needs a death.
type Situation = (IVec2, u64, u64, bool, Option<IVec2>);

/// The situations from which a win is known, each with about how many ticks away it is.
struct Known<'a> {
    reader: &'a Reader,
    /// What the winning run uses up, such as an enemy that it bounces on. He may use it up too soon.
    helps: Vec<Id>,
    wins: RefCell<FxHashMap<Situation, u32>>,
    cells: RefCell<FxHashSet<IVec2>>,
    /// What the search in hand must get nearer than, unless he has died more than so often.
    bar: Cell<(u32, u32)>,
    /// The cells that it has stood in.
    stood: RefCell<FxHashSet<IVec2>>,
}

impl Known<'_> {
    fn situation(&self, state: &GameState) -> Situation {
        let world = self.reader.world(state, state.level().terrain().bounds());
        (cell(state), world, scars(state, &self.helps), unrest(state) == 0, None)
    }

    /// How far a win is, and whether that is by a death.
    fn ticks(&self, state: &GameState) -> Option<(u32, bool)> {
        if !(state.guy().is_playing() && state.guy().grounded && self.cells.borrow().contains(&cell(state))) {
            return None;
        }
        let (wins, (cell, world, scars, is_calm, _)) = (self.wins.borrow(), self.situation(state));
        let by = |respawn| wins.get(&(cell, world, scars, is_calm, respawn)).map(|&ticks| (ticks, respawn.is_some()));
        by(None).or_else(|| by(Some(state.respawn())))
    }

    fn judge(&self, state: &GameState) -> Option<bool> {
        self.stood.borrow_mut().extend(state.guy().grounded.then(|| cell(state)));
        let (bar, deaths) = self.bar.get();
        self.ticks(state).filter(|&(ticks, _)| ticks < bar || state.deaths() > deaths).map(|_| true)
    }

    /// Learns a run that ends in a win, or where one is known.
    fn learn(&self, start: &GameState, tape: &Tape<Buttons>) {
        let (mut state, mut stood) =
            (start.clone(), vec![(self.situation(start), start.tick(), start.deaths(), start.respawn())]);
        for buttons in tape.inputs() {
            state = step_with(&state, buttons);
            let is_new = state.guy().grounded && stood.last().is_none_or(|last| last.0.0 != cell(&state));
            stood.extend(is_new.then(|| (self.situation(&state), state.tick(), state.deaths(), state.respawn())));
        }
        let (rest, dies_later) = self.ticks(&state).unwrap_or_default();
        for ((cell, world, scars, is_calm, _), tick, deaths, respawn) in stood {
            let respawn = (dies_later || deaths < state.deaths()).then_some(respawn);
            self.wins.borrow_mut().entry((cell, world, scars, is_calm, respawn)).or_insert(rest + state.tick() - tick);
            self.cells.borrow_mut().insert(cell);
        }
    }
}

/// A trap, and what tells another for the same.
struct Trap {
    finding: Finding,
    /// Where he can be from there, and the world that this holds in. With none, it holds in all.
    cells: FxHashSet<IVec2>,
    world: Option<u64>,
    /// Where he is stopped.
    obstacle: Option<IVec2>,
    /// What he has changed, if anything.
    culprit: Option<Entity>,
}

impl Trap {
    fn is_proved(&self) -> bool {
        matches!(self.finding.kind, FindingKind::Trap { proved: true, .. })
    }

    /// Whether this only asks about what `other` proves, with a crate a little way off from where it is there.
    fn echoes(&self, other: &Self) -> bool {
        let is_near =
            |(one, other): (Entity, Entity)| one.id == other.id && one.body().grown(ECHO).overlaps(other.body());
        !self.is_proved() && other.is_proved() && self.culprit.zip(other.culprit).is_some_and(is_near)
    }
}

struct Hunter<'a> {
    known: &'a Known<'a>,
    purse: &'a PlaytestBudget<'a>,
    /// Kept from one search to the next, for its distance fields.
    problem: Option<LevelSearchProblem<'a>>,
    traps: Vec<Trap>,
    /// Those that are the same as one of them in another world. They are kept to spare the proofs of their other cells.
    repeats: Vec<Trap>,
}

pub fn find(atlas: &mut ReachabilityGraph, win: &Tape<Buttons>, purse: &PlaytestBudget) -> Vec<Finding> {
    let (places, reader) = (atlas.places, &Reader::new(atlas.places.prover));
    purse.begin(LOOKING);
    if purse.is_empty() {
        return Vec::new();
    }
    let (start, (wins, cells, bar, stood)) = (places.prover.start, Default::default());
    let known = &Known { reader, helps: used_up(start, win), wins, cells, bar, stood };
    let mut problem =
        search::problem_toward(places, Some(Target::Win), Target::Win.areas(start), Deaths::Respawn, purse.budget());
    problem.early_outcome = Some(Box::new(|state| known.judge(state)));
    let mut hunter = Hunter { known, purse, problem: Some(problem), traps: Vec::new(), repeats: Vec::new() };
    known.learn(start, win);
    hunter.try_visits(atlas, 0);
    let first_new = atlas.visits.len();
    hunter.hunt_for_ledges(atlas);
    hunter.try_visits(atlas, first_new);
    let with_cells = |mut trap: Trap| {
        if let (FindingKind::Trap { cells, .. }, None) = (&mut trap.finding.kind, trap.world) {
            cells.extend(trap.cells);
            cells.sort_by_key(|cell| (cell.y, cell.x));
        }
        trap.finding
    };
    let are_news = Vec::from_iter(hunter.traps.iter().map(|it| !hunter.traps.iter().any(|other| it.echoes(other))));
    hunter.traps.into_iter().zip(are_news).filter(|(_, is_news)| *is_news).map(|(it, _)| with_cells(it)).collect()
}

impl Hunter<'_> {
    /// Whether a way on is found from `state`.
    fn escapes(&mut self, state: &GameState, patience: u32) -> bool {
        let (known, (cell, world, scars, ..)) = (self.known, self.known.situation(state));
        if known.ticks(state).is_some() {
            return true;
        }
        // Walking away from a scar doesn't mend it.
        let unscarred = known.wins.borrow().get(&(cell, world, 0, true, None)).copied().filter(|_| scars != 0);
        known.bar.set((unscarred.unwrap_or(u32::MAX), state.deaths()));
        known.stood.borrow_mut().clear();
        let Some(problem) = self.problem.take() else { return false };
        let (found, problem) = self.purse.search(problem, state, patience);
        self.problem = Some(problem);
        found.inspect(|tape| known.learn(state, tape)).is_some()
    }

    /// Tries each visit from the `first` on.
    fn try_visits(&mut self, atlas: &ReachabilityGraph, first: usize) {
        let (mut suspects, mut misses, left, known) = (Vec::new(), 0, atlas.hops_left(), self.known);
        let leads_on = |state: &GameState| {
            let is_plain = atlas.reader.crates.is_empty() && known.helps.is_empty() && stirred(state) == 0;
            is_plain && atlas.station(state).is_some_and(|station| left.contains_key(&station))
        };
        for (index, visit) in atlas.visits.iter().enumerate().skip(first).take_while(|_| !self.purse.is_empty()) {
            let Some(state) = settled(&visit.state, SHORT_WAIT) else { continue };
            if suspects.len() >= MISSES && leads_on(&state) || self.is_in_a_trap(&state) || self.escapes(&state, GLANCE)
            {
                continue;
            }
            // A proof saves a glance at every other cell of a trap, and a longer look at every cell that leads here.
            // The more of them have failed, the fewer are tried.
            let is_worth_more = misses < MISSES || misses.is_power_of_two();
            if is_worth_more
                && (self.proves(atlas, index, &state, PRECISION_LEVELS[0]) || self.escapes(&state, PATIENCE[1]))
            {
                misses = 0;
            } else {
                misses += 1;
                suspects.push(index);
            }
        }
        let are_many = suspects.len() >= MISSES;
        for index in suspects.into_iter().take_while(|_| !self.purse.is_empty()) {
            let Some(state) = settled(&atlas.visits[index].state, u32::MAX).filter(|it| !(are_many && leads_on(it)))
            else {
                continue;
            };
            self.purse.begin(
                state.level().terrain().with_room_names(&format!("looking for a way on from {}", self.place(&state))),
            );
            let mut tries =
                PRECISION_LEVELS.into_iter().zip(PATIENCE.map(|turns| turns * size_in_screens(state.level())));
            let is_settled = self.is_in_a_trap(&state)
                || tries.any(|(fineness, patience)| {
                    fineness.is_some() && self.proves(atlas, index, &state, fineness) || self.escapes(&state, patience)
                });
            if !is_settled && !self.purse.is_empty() {
                let text = format!(
                    "is he stuck at {}? No way was found from there to a win, even by dying",
                    self.place(&state)
                );
                let cells = self.known.stood.take();
                self.report(atlas, index, &state, (false, text), cells, None);
            }
            self.purse.begin(LOOKING);
        }
    }

    fn is_in_a_trap(&self, state: &GameState) -> bool {
        let (cell, world, ..) = self.known.situation(state);
        // Each help that he can use up too soon is one mistake, wherever he does.
        let is_same_help = |it: Entity| spent(state, &self.known.helps).any(|help| help.id == it.id);
        self.traps.iter().chain(&self.repeats).any(|trap| {
            trap.cells.contains(&cell) && trap.world.is_none_or(|its| its == world)
                || trap.culprit.is_some_and(is_same_help)
        })
    }

    /// Reports the visit of this index, which has settled in `state`, if a proof of this fineness shows it to be a trap.
    fn proves(&mut self, atlas: &ReachabilityGraph, index: usize, state: &GameState, fineness: Option<i32>) -> bool {
        let budget = self.purse.budget();
        let Ok((proof, bound)) = Prover::tight_proof(state, fineness, budget) else { return false };
        let Some(obstacle) = proof.find_obstacle(Target::Win, &bound, budget) else { return false };
        // The last search was from this same state.
        let seen = Vec::from_iter(self.known.stood.borrow().iter().copied());
        let report = match confirm_obstacle(obstacle, &proof, Some(&bound), &seen, budget) {
            Ok(report) => report,
            Err(contradiction) => {
                self.purse.drop_proofs(contradiction);
                return false;
            }
        };
        let (proved, place, back) = (report.verdict == Verdict::Unbeatable, self.place(state), respawn_cell(state));
        let text = match (proved, bound.may_die) {
            (true, true) => {
                format!("he is stuck for good at {place}, as a death only brings him back to {back}: {}", report.reason)
            }
            (true, false) => format!("he is stuck for good at {place}, with nothing to die of: {}", report.reason),
            (false, _) => format!("is he stuck at {place}? It seems that {}", report.reason),
        };
        let cells =
            state.level().terrain().bounds().cells().filter(|&cell| bound.touches(&proof.grid, Area::of_cell(cell)));
        self.report(atlas, index, state, (proved, text), cells.collect(), report.cell);
        true
    }

    /// The nearest thing that he has moved or changed for good.
    fn culprit<'s>(&self, state: &'s GameState) -> Option<&'s Entity> {
        let (level, crates) = (state.level(), self.known.reader.crates.iter().map(|&id| state.entity(id)));
        let moved = crates.filter(|it| it.position.x != level.part(it.id).entity.position.x);
        let changed = moved.chain(scarred(state)).chain(spent(state, &self.known.helps));
        changed.min_by_key(|it| (it.position - state.guy().position).abs().element_sum())
    }

    /// His cell, and that thing.
    fn place(&self, state: &GameState) -> String {
        let (level, nearest) = (state.level(), self.culprit(state));
        let with = |it: &Entity| match it.mode {
            Mode::DEAD => format!(" with the {} gone", level.kind_of(it)),
            mode if mode != level.part(it.id).entity.mode => format!(" with the {} {mode}", level.kind_of(it)),
            _ => format!(" with the {} at {}", level.kind_of(it), it.body().standing_cell()),
        };
        format!("{}{}", cell(state), nearest.map_or(String::new(), with))
    }

    fn report(
        &mut self,
        atlas: &ReachabilityGraph,
        index: usize,
        state: &GameState,
        (proved, text): (bool, String),
        cells: FxHashSet<IVec2>,
        obstacle: Option<IVec2>,
    ) {
        let (start, visit) = (atlas.places.prover.start, &atlas.visits[index]);
        let mut tape = atlas.tape(0, visit.node);
        tape.push(Buttons::NONE, state.tick() - visit.state.tick());
        if state_after(start, tape.inputs()) != *state {
            return;
        }
        let is_ever_good = self.known.cells.borrow().iter().any(|cell| cells.contains(cell));
        let world = is_ever_good.then(|| self.known.situation(state).1);
        let (kind, text) =
            (FindingKind::Trap { proved, cells: Vec::new() }, start.level().terrain().with_room_names(&text));
        let trap = Trap {
            finding: Finding { kind, cell: cell(state), text, start: start.clone(), tape },
            cells,
            world,
            obstacle,
            culprit: self.culprit(state).copied(),
        };
        let is_same = |other: &&mut Trap| match (other.world, trap.world) {
            (None, None) => trap.cells.contains(&other.finding.cell),
            (Some(_), Some(_)) => other.obstacle == trap.obstacle && trap.cells.contains(&other.finding.cell),
            _ => false,
        };
        match self.traps.iter_mut().find(is_same) {
            Some(other) if other.world != trap.world => self.repeats.push(trap),
            Some(other) => other.cells.extend(trap.cells),
            None => self.traps.push(trap),
        }
    }

    /// Exploring misses what takes an exact jump. Each ledge that it has missed is tried from, and sought if that fails.
    fn hunt_for_ledges(&mut self, atlas: &mut ReachabilityGraph) {
        let stood: FxHashSet<Ledge> =
            atlas.visits.iter().filter_map(|visit| atlas.ledges.under(&visit.state)).collect();
        let missed = (0..atlas.ledges.all.len()).filter(|&number| !stood.contains(&Ledge::Ground(number as u32)));
        for number in missed.take_while(|_| !self.purse.is_empty()) {
            let (ledge, (area, spot)) = (Ledge::Ground(number as u32), atlas.ledges.all[number]);
            let apart = |state: &GameState| (cell(state) - spot).abs().element_sum();
            let nearest = atlas.visits.iter().enumerate().filter(|(_, visit)| self.known.ticks(&visit.state).is_some());
            let Some((index, visit)) = nearest.min_by_key(|(_, visit)| apart(&visit.state)) else { return };
            let (mut there, terrain) = (visit.state.clone(), visit.state.level().terrain());
            there.force_guy_to(terrain.lifted_out_of_slopes(Area::of_cell(spot).standing(there.guy().size)));
            if !terrain.is_free(there.guy().body()) || self.is_in_a_trap(&there) || self.escapes(&there, PATIENCE[0]) {
                continue;
            }
            let judge = |state: &GameState| (atlas.ledges.under(state) == Some(ledge)).then_some(true);
            let places = atlas.places.cropped_around([area, visit.state.guy().body().grown(DETOUR)].into_iter());
            let mut problem = search::problem_toward(&places, None, vec![area], Deaths::EndTheRun, self.purse.budget());
            problem.early_outcome = Some(Box::new(judge));
            let found = self.purse.search(problem, &visit.state, HUNT).0;
            if found.is_some_and(|tape| atlas.follow(index, &tape).is_err()) {
                self.purse.give_up();
            }
        }
    }
}

/// The last few things that a `win` changes for good.
fn used_up(start: &GameState, win: &Tape<Buttons>) -> Vec<Id> {
    let mut used = Vec::new();
    for state in states_along(start, win.inputs()) {
        let new = Vec::from_iter(scarred(&state).map(|it| it.id).filter(|id| !used.contains(id)));
        used.extend(new.into_iter().filter(|_| state.guy().mode == Mode::BOUNCE));
    }
    used.split_off(used.len().saturating_sub(MOST_HELPS))
}

fn cell(state: &GameState) -> IVec2 {
    state.guy().body().standing_cell()
}

fn respawn_cell(state: &GameState) -> IVec2 {
    Area::new(state.respawn(), IVec2::ZERO).standing(state.guy().size).standing_cell()
}

/// `state` once he has let go of the buttons and come to rest, and has waited up to `longest` for all else to. Nothing if
/// he dies or wins meanwhile.
fn settled(state: &GameState, longest: u32) -> Option<GameState> {
    let wait = |state: GameState, ticks: u32, enough: fn(&GameState) -> bool| {
        let states = states_along(&state, std::iter::repeat(Buttons::NONE));
        let (_, state) = (0..)
            .zip(states)
            .find(|(tick, state)| *tick >= ticks || enough(state) || state.status() != Status::Playing)?;
        Some(state).filter(|state| state.status() == Status::Playing)
    };
    let is_still = |state: &GameState| {
        state.is_guy_at_rest()
            && pushable_solids(state.level()).all(|it| state.entity(it.entity.id).moved == IVec2::ZERO)
    };
    let mut state = wait(state.clone(), BRAKING, is_still)?;
    for _ in 0..3 {
        let ticks = unrest(&state);
        if ticks > 0 {
            state = wait(wait(state, ticks.min(longest) + 1, |_| false)?, BRAKING, GameState::is_guy_at_rest)?;
        }
    }
    Some(state)
}
