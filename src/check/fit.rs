//! Finds the tuning that a level was drawn for: the smallest change to the player's moves that makes it playable.

use std::sync::Arc;

use glam::IVec2;

use super::budget::Budget;
use super::options::Options;
use super::survey::survey;
use super::verdict::{check, require_target};
use crate::rules::{Area, Buttons, GameState, Level, LevelSpec, Part, Scene, TILE, Value};

/// Changes to a level's `[tuning]`: the name of each setting with its new value.
pub type Retuning = Vec<(&'static str, Value)>;

/// A list of retunings in which each lets the player do at least as much as the one before.
type RetuningSeries = Vec<Retuning>;

/// A tuning is passed over if the search needs more states than this to show that it works.
const STATES_PER_TRY: u64 = 150_000;
/// The highest jump that is tried, in tiles. A level that needs more was probably drawn for other moves.
const HIGHEST_JUMP: f64 = 8.25;
/// If a level with no goal has fewer things than this to visit, its ledges are counted in their place.
const MIN_THINGS_TO_VISIT: usize = 4;

/// Finds the smallest change to the tuning that makes `level` playable. A higher jump is tried before any new move.
///
/// A level with a goal is playable if it can be won. A level with no goal is playable if the player can get to nine in
/// ten of the things that the strongest tuning gets to. The result is empty if no change is needed, and `None` if no
/// change was found.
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
    let budget = Budget::new(options);
    let candidates = candidate_retunings(level);
    let states = options.states.map_or(STATES_PER_TRY, |states| states.min(STATES_PER_TRY));
    let options_for_one_try = || Options { time: budget.time_left(), states: Some(states), ..options.clone() };
    let start_with = |changes: &Retuning| {
        budget.poll().ok()?;
        retuned_level(level, changes).map(GameState::new)
    };

    let unchanged = start_with(&Vec::new())?;
    if require_target(&unchanged, options.target).is_ok() {
        return weakest_sufficient(&candidates, |changes| {
            let Some(start) = start_with(changes) else { return false };
            check(&start, &options_for_one_try()).is_ok_and(|report| report.tape().is_some())
        });
    }

    let places = places_to_visit(level, &unchanged);
    let count_visited = |changes: &Retuning| {
        let Some(start) = start_with(changes) else { return 0 };
        let seen = survey(&start, &options_for_one_try()).seen;
        places.iter().filter(|place| place.cells().any(|cell| seen.contains(cell))).count()
    };
    let strongest = candidates.last()?.last()?;
    let most_visited = count_visited(strongest).max(1);
    weakest_sufficient(&candidates, |changes| count_visited(changes) * 10 >= most_visited * 9)
}

/// Lists changes to a level's tuning as they are written in a level file, such as `jump_height = 5 and dash = true`.
pub fn describe_retuning(changes: &[(&str, Value)]) -> String {
    let settings: Vec<String> = changes.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    settings.join(" and ")
}

/// Returns the weakest candidate that `suffices`. Each series in `all_series` runs from weak to strong. This takes the
/// first series whose strongest candidate suffices, and does a binary search in it.
fn weakest_sufficient<T: Clone>(all_series: &[Vec<T>], mut suffices: impl FnMut(&T) -> bool) -> Option<T> {
    let series = all_series.iter().find(|series| series.last().is_some_and(&mut suffices))?;
    let untested = &series[..series.len() - 1];
    let weakest = untested.partition_point(|candidate| !suffices(candidate));
    Some(series[weakest].clone())
}

/// Returns the retunings to try on `level`, as series from weak to strong. The likeliest series comes first:
///
/// 1. No change.
/// 2. A higher jump.
/// 3. One new move: an air jump, the wall jump, the dash, or a sword if there is anything to hit.
/// 4. One new move and a higher jump.
/// 5. All the moves and a higher jump, first with one more air jump and then with two.
fn candidate_retunings(level: &Level) -> Vec<RetuningSeries> {
    let tuning = &level.spec().tuning;
    let more_air_jumps = |count: u32| ("air_jumps", Value::Number((level.tuning().air_jumps + count).into()));
    let mut new_moves = vec![more_air_jumps(1)];
    if !tuning.wall_jump {
        new_moves.push(("wall_jump", Value::Flag(true)));
    }
    if !tuning.dash {
        new_moves.push(("dash", Value::Flag(true)));
    }

    let can_be_hit = |part: &Part| {
        part.declared
            .states
            .as_ref()
            .is_some_and(|facts| facts.wake.as_ref().is_some_and(|wake| wake.hit_area.is_some()))
    };
    if !tuning.typed.contains_key("attack") && level.parts().iter().any(can_be_hit) {
        new_moves.push(("attack", Value::Text("sword".into())));
    }

    let no_change: Retuning = Vec::new();
    let mut all_series = vec![vec![no_change], with_higher_jumps(level, &[])];
    for new_move in &new_moves {
        all_series.push(vec![vec![new_move.clone()]]);
    }
    for new_move in &new_moves {
        all_series.push(with_higher_jumps(level, std::slice::from_ref(new_move)));
    }
    for air_jumps in [1, 2] {
        new_moves[0] = more_air_jumps(air_jumps);
        let mut series = vec![new_moves.clone()];
        series.extend(with_higher_jumps(level, &new_moves));
        all_series.push(series);
    }
    all_series
}

/// Returns a series of retunings that each have the `other_changes`, and a jump half a tile higher than the one before.
fn with_higher_jumps(level: &Level, other_changes: &[(&'static str, Value)]) -> RetuningSeries {
    let mut series = Vec::new();
    for half_tiles in 1.. {
        let height = level.spec().tuning.jump_height + f64::from(half_tiles) / 2.0;
        if height > HIGHEST_JUMP {
            break;
        }
        let mut changes = vec![("jump_height", Value::Number(height))];
        changes.extend_from_slice(other_changes);
        series.push(changes);
    }
    series
}

/// Returns the retunings to try as a fix for an unbeatable level, as series from weak to strong. Small increases of the
/// jump height and of the run speed come first, and then the larger changes that [`fit`] tries.
pub(super) fn retunings_from_small_steps(level: &Level) -> Vec<RetuningSeries> {
    const STEPS: u32 = 8;
    let increases = |name: &'static str, value: f64, step: f64| -> RetuningSeries {
        (1..=STEPS).map(|count| vec![(name, Value::Number(value + step * f64::from(count)))]).collect()
    };
    let tuning = &level.spec().tuning;
    let mut all_series =
        vec![increases("jump_height", tuning.jump_height, 0.25), increases("run_speed", tuning.run_speed, 0.5)];
    // The first series of these is "no change", which is already known to fail.
    all_series.extend(candidate_retunings(level).into_iter().skip(1));
    all_series
}

/// Builds `level` again with `changes` to its tuning. The records of guesses about its map (its doubts) are cleared, so
/// that they don't turn a verdict into unknown. Returns `None` if the changes make the tuning invalid.
fn retuned_level(level: &Level, changes: &Retuning) -> Option<Arc<Level>> {
    let retune = |spec: &mut LevelSpec| {
        spec.doubts.clear();
        for (name, value) in changes {
            spec.tuning.set(name, value.clone());
        }
    };
    level.rebuilt_with(retune).ok()
}

/// Returns the places that the author probably meant the player to visit: the level's things, including any that were
/// left out of a map. In a level with very few things, it returns the ledges.
fn places_to_visit(level: &Level, start: &GameState) -> Vec<Area> {
    let spec = level.spec();
    let level_size = level.terrain().bounds().size();
    let placed = spec.things.iter().map(|thing| thing.area);
    let left_out = spec.doubts.iter().filter_map(|doubt| doubt.area);
    let mut places: Vec<Area> = placed.chain(left_out).map(|area| area.grown(IVec2::splat(TILE / 2))).collect();
    // A thing as wide or as tall as the level marks no particular place.
    places.retain(|area| area.size().cmplt(level_size).all());
    if places.len() < MIN_THINGS_TO_VISIT {
        return ledge_starts(start).map(Area::of_cell).collect();
    }
    places
}

/// Returns the leftmost cell of each stretch of ground that the player can stand on, be it terrain or a solid entity.
fn ledge_starts(start: &GameState) -> impl Iterator<Item = IVec2> {
    let cells = start.level().terrain().bounds().cells();
    let scene = Scene::new(start, Buttons::NONE);
    cells.filter(move |&cell| can_stand_in(start, &scene, cell) && !can_stand_in(start, &scene, cell - IVec2::X))
}

/// Returns whether the player can stand in `cell` and live. A cell that a thin wall divides doesn't count, so that the
/// ground on each side of the wall is a ledge of its own.
fn can_stand_in(start: &GameState, scene: &Scene, cell: IVec2) -> bool {
    let terrain = start.level().terrain();
    let cell_area = Area::of_cell(cell);
    let body = terrain.lifted_out_of_slopes(cell_area.standing(start.guy().size));
    if !scene.is_free(body) || terrain.kills(body) {
        return false;
    }
    if terrain.has_shaped_ground(cell_area) {
        return true;
    }
    let across_the_cell = Area { min: body.min.with_x(cell_area.min.x), max: body.max.with_x(cell_area.max.x) };
    scene.is_supported(body) && !scene.is_wall(across_the_cell)
}
