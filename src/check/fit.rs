//! Finds the moves that a level was drawn for: the least change to its tuning with which it is won, or got round.

use std::sync::Arc;

use glam::IVec2;

use super::budget::Budget;
use super::doubts::ledge_starts;
use super::options::Options;
use super::survey::survey;
use super::verdict::{check, require_target};
use crate::rules::{Area, GameState, Level, LevelSpec, TILE, Value};

/// Settings of `[tuning]`, each with its new value.
pub type Retuning = Vec<(&'static str, Value)>;

/// A tuning that needs more states than this to show that it does the job is passed over.
const STATES_PER_TRY: u64 = 150_000;
/// In tiles. A level that needs more was likelier drawn for other moves.
const HIGHEST_JUMP: f64 = 8.25;
/// With fewer things than this to get to, it is the ledges that count.
const FEWEST_LANDMARKS: usize = 4;

/// The least change found with which `level` is won or, if it has no goal, got round: he gets to nine in ten of the
/// things that the strongest moves get to. It is empty if none is needed. A higher jump is tried first.
///
/// ```
/// use boxhop::check::{Options, fit};
///
/// let cliff = boxhop::start("....\n...G\n...#\n...#\n...#\n@..#\n####")?;
/// let changes = fit(cliff.level(), &Options::states(100_000));
/// assert_eq!(changes, Some(vec![("jump_height", boxhop::rules::Value::Number(4.25))]));
/// # Ok::<(), boxhop::Problem>(())
/// ```
pub fn fit(level: &Level, options: &Options) -> Option<Retuning> {
    let (budget, ladders) = (Budget::new(options), ladders(level));
    let states = Some(options.states.map_or(STATES_PER_TRY, |states| states.min(STATES_PER_TRY)));
    let one_try = || Options { time: budget.time_left(), states, ..options.clone() };
    let start = |changes: &Retuning| budget.poll().ok().and_then(|()| retuned(level, changes)).map(GameState::new);
    let plain = start(&Vec::new())?;
    if require_target(&plain, options.target).is_ok() {
        let wins = |start: GameState| check(&start, &one_try()).is_ok_and(|report| report.tape().is_some());
        return weakest_sufficient(&ladders, |changes| start(changes).is_some_and(wins));
    }
    let landmarks = landmarks(level, &plain);
    let reached = |changes: &Retuning| {
        let seen = start(changes).map(|start| survey(&start, &one_try()).seen);
        seen.map_or(0, |seen| landmarks.iter().filter(|area| area.cells().any(|cell| seen.contains(cell))).count())
    };
    let most = reached(ladders.last()?.last()?);
    weakest_sufficient(&ladders, |changes| reached(changes) * 10 >= most.max(1) * 9)
}

/// `jump_height = 5 and dash = true`.
pub fn describe_retuning(changes: &[(&str, Value)]) -> String {
    Vec::from_iter(changes.iter().map(|(name, value)| format!("{name} = {value}"))).join(" and ")
}

/// The lowest rung that `suffices`, on the first ladder whose top rung does.
pub(super) fn weakest_sufficient<T: Clone>(ladders: &[Vec<T>], mut suffices: impl FnMut(&T) -> bool) -> Option<T> {
    let ladder = ladders.iter().find(|ladder| ladder.last().is_some_and(&mut suffices))?;
    Some(ladder[ladder[..ladder.len() - 1].partition_point(|rung| !suffices(rung))].clone())
}

/// Rows of ever stronger tunings, from the likeliest row. The first is no change, and the last has every move.
fn ladders(level: &Level) -> Vec<Vec<Retuning>> {
    let (tuning, air_jumps) = (&level.spec().tuning, level.tuning().air_jumps);
    let heights = (1..).map(|step| tuning.jump_height + f64::from(step) / 2.0).take_while(|&it| it <= HIGHEST_JUMP);
    let heights: Vec<_> = heights.map(|height| ("jump_height", Value::Number(height))).collect();
    let higher = |with: &[(&'static str, Value)]| -> Vec<Retuning> {
        heights.iter().map(|height| [std::slice::from_ref(height), with].concat()).collect()
    };
    let more_jumps = |more: u32| ("air_jumps", Value::Number((air_jumps + more).into()));
    let flags = [("wall_jump", tuning.wall_jump), ("dash", tuning.dash)].into_iter().filter(|(_, is_on)| !is_on);
    let flags: Retuning = flags.map(|(name, _)| (name, Value::Flag(true))).collect();
    let moves = [vec![more_jumps(1)], flags.clone()].concat();
    let alone = moves.iter().map(|one| vec![vec![one.clone()]]);
    let with_a_higher_jump = moves.iter().map(|one| higher(std::slice::from_ref(one)));
    let together = [moves.clone(), [vec![more_jumps(2)], flags].concat()];
    let together = together.into_iter().map(|all| [vec![all.clone()], higher(&all)].concat());
    [vec![Vec::new()], higher(&[])].into_iter().chain(alone).chain(with_a_higher_jump).chain(together).collect()
}

/// The same after two rows that each change one number a little.
pub(super) fn retunings_from_small_steps(level: &Level) -> Vec<Vec<Retuning>> {
    let tuning = &level.spec().tuning;
    let steps = |name, from: f64, step: f64| {
        Vec::from_iter((1..=8).map(|count| vec![(name, Value::Number(from + step * f64::from(count)))]))
    };
    let small = [steps("jump_height", tuning.jump_height, 0.25), steps("run_speed", tuning.run_speed, 0.5)];
    small.into_iter().chain(ladders(level).into_iter().skip(1)).collect()
}

/// `level` with `changes` and with no doubts, unless those are no tuning.
fn retuned(level: &Level, changes: &Retuning) -> Option<Arc<Level>> {
    let retune = |spec: &mut LevelSpec| {
        spec.doubts.clear();
        changes.iter().for_each(|(name, value)| spec.tuning.set(name, value.clone()));
    };
    level.rebuilt_with(retune).ok()
}

/// Where the author meant him to go.
fn landmarks(level: &Level, start: &GameState) -> Vec<Area> {
    let (spec, bounds) = (level.spec(), level.terrain().bounds());
    let left_out = spec.doubts.iter().filter_map(|doubt| doubt.area);
    let things =
        spec.things.iter().map(|thing| thing.area).chain(left_out).map(|area| area.grown(IVec2::splat(TILE / 2)));
    let things: Vec<Area> = things.filter(|area| area.size().cmplt(bounds.size()).all()).collect();
    match things.len() < FEWEST_LANDMARKS {
        true => ledge_starts(start).map(Area::of_cell).collect(),
        false => things,
    }
}
