//! Withholds a verdict that depends on a guess about a map.
//!
//! A [`Doubt`] is one of two guesses. Either a thing in the map was left out because its role is unknown, or no start
//! was marked and one was chosen. A left-out thing could be anything: a portal that makes a proof false, or a hazard
//! that makes a winning run fail.

use glam::IVec2;

use super::explanation::{Explanation, TentativeVerdict};
use super::obstacle::Obstacle;
use super::options::Limit;
use super::proof::{Prover, ReachableSet};
use super::report::{Report, Verdict};
use super::search::WaypointMap;
use crate::rules::{Area, Buttons, Doubt, GameState, TILE, states_along};
use crate::timeline::Tape;

/// If the player would have to avoid more left-out things than this, no such run is searched for.
const MAX_AVOIDED_THINGS: usize = 500;
/// If there are more possible starts than this, they aren't tried and the verdict is unknown.
const MAX_POSSIBLE_STARTS: usize = 16;

/// A thing in a map that was left out of the level, and the box where it was drawn.
#[derive(Clone, Copy)]
struct LeftOutThing<'a> {
    area: Area,
    doubt: &'a Doubt,
}

/// Returns the things in the level's map that were left out because their role is unknown.
fn left_out_things(start: &GameState) -> impl Iterator<Item = LeftOutThing<'_>> {
    start.level().spec().doubts.iter().filter_map(|doubt| Some(LeftOutThing { area: doubt.area?, doubt }))
}

/// Returns whether anything in the level's map was left out because its role is unknown.
pub fn has_left_out_things(start: &GameState) -> bool {
    left_out_things(start).next().is_some()
}

/// Returns the doubt about which of several marked starts is the real one, if the level has it. It is the only sort of doubt
/// that has no area.
pub fn doubt_about_start(start: &GameState) -> Option<&Doubt> {
    start.level().spec().doubts.iter().find(|doubt| doubt.area.is_none())
}

/// Looks for a reason not to trust a proof. A thing in the map whose role is unknown is left out of the level, but
/// might really be a portal or a lift. This returns the record of such a thing if it could take the player outside the
/// `reachable` set: either the player can touch it, or it moves and so may come to the player.
pub fn possible_way_out<'a>(prover: &Prover<'a>, reachable: &ReachableSet) -> Option<&'a Doubt> {
    left_out_things(prover.start)
        .find(|thing| thing.doubt.may_move || reachable.touches(&prover.grid, thing.area.grown(IVec2::ONE)))
        .map(|thing| thing.doubt)
}

/// Reports that `obstacle` makes the level unbeatable. The verdict is unknown instead if the player can get to a thing
/// that was left out of the map, because that might be a way past the obstacle.
pub fn unbeatable_unless_in_doubt(obstacle: Obstacle, prover: &Prover, reachable: &ReachableSet) -> Report {
    match possible_way_out(prover, reachable) {
        Some(doubt) => withhold(Report::unbeatable(obstacle.clone()), doubt, TentativeVerdict::Blocked(obstacle)),
        None => Report::unbeatable(obstacle),
    }
}

/// A winning run touches something that was left out of the map because its role is unknown. Such a thing might really
/// be a wall or a hazard, so another run is needed.
pub struct Detour<'a> {
    touched: &'a Doubt,
    /// The map for a search that avoids all such things. It is `None` if they are too many.
    pub waypoints: Option<WaypointMap<'a>>,
}

impl Detour<'_> {
    /// Returns the verdict, given the `report` of the first run and that of the search for a detour. It is unknown
    /// unless that search found a run.
    pub fn settle(&self, report: Report, detour: Option<Report>) -> Report {
        match detour {
            Some(detour) if detour.tape().is_some() => Report { states: report.states + detour.states, ..detour },
            _ => withhold(report, self.touched, TentativeVerdict::RunTouchesIt),
        }
    }
}

/// Returns whether the run that plays `tape` from `start` touches anything that was left out of the map.
pub fn touches_left_out_thing(start: &GameState, tape: &Tape<Buttons>) -> bool {
    first_touched(start, tape, &Vec::from_iter(left_out_things(start))).is_some()
}

/// Returns what must be avoided, if `report` has a winning run that touches something which was left out of the map.
pub fn needed_detour<'a>(report: &Report, waypoints: &WaypointMap<'a>, reachable: &ReachableSet) -> Option<Detour<'a>> {
    let tape = report.tape()?;
    let start = waypoints.prover.start;
    let placed_body = start.level().part(start.guy().id).entity.body();
    let mut to_avoid = Vec::new();
    for thing in left_out_things(start) {
        // An object that the player was drawn inside of, such as the box of a room, can't be solid or deadly.
        let surrounds_start = !thing.doubt.may_move && thing.doubt.is_object && thing.area.overlaps(placed_body);
        if !surrounds_start && reachable.touches(&waypoints.prover.grid, thing.area) {
            to_avoid.push(thing);
        }
    }
    let touched = first_touched(start, tape, &to_avoid)?;
    let areas: Vec<Area> = to_avoid.iter().map(|thing| thing.area).collect();
    Some(Detour { touched, waypoints: (areas.len() <= MAX_AVOIDED_THINGS).then(|| waypoints.avoiding(areas)) })
}

/// Plays the inputs `tape` from `start`, and finds the first of `things` that the player touches. Each was left out of
/// the level because its role in the map is unknown. Returns the record of that guess.
fn first_touched<'a>(start: &GameState, tape: &Tape<Buttons>, things: &[LeftOutThing<'a>]) -> Option<&'a Doubt> {
    if things.is_empty() {
        return None;
    }
    for state in states_along(start, tape.inputs()).skip(1) {
        if let Some(thing) = things.iter().find(|thing| state.guy_touches(thing.area)) {
            return Some(thing.doubt);
        }
    }
    None
}

/// Makes the verdict in `report` unknown if the level's map marks several starts, unless `verdict_from` gives the same verdict
/// from each.
pub async fn require_same_verdict_from_every_start<Check: Future<Output = Report>>(
    report: Report,
    start: &GameState,
    verdict_from: impl Fn(GameState) -> Check,
) -> Report {
    let Some(doubt) = doubt_about_start(start) else { return report };
    if start.tick() != 0 || matches!(report.verdict, Verdict::Unknown(_)) {
        return report;
    }
    let mut starts = doubt.possible_starts.iter().copied();
    let mut all_agree = starts.len() <= MAX_POSSIBLE_STARTS;
    while all_agree && let Some(feet) = starts.next() {
        let other = verdict_from(GameState::starting_at(start.level().clone(), feet)).await;
        all_agree = std::mem::discriminant(&other.verdict) == std::mem::discriminant(&report.verdict);
    }
    if all_agree {
        return report;
    }
    let is_beatable = report.tape().is_some();
    withhold(report, doubt, TentativeVerdict::FromGuessedStart { start: start.level().start(), is_beatable })
}

/// Replaces the verdict of `report` with an unknown one, because it depends on `doubt`, a guess about the map. The new
/// report points at the thing that was guessed at, if there is one. `tentative` is what the check found with the map as
/// it was read.
fn withhold(report: Report, doubt: &Doubt, tentative: TentativeVerdict) -> Report {
    let cell = doubt.area.map(|area| area.centre().div_euclid(IVec2::splat(TILE))).or(report.cell);
    let unknown = Report { verdict: Verdict::Unknown(Limit::Exhausted), cell, ..report };
    unknown.explained_by(Explanation::InDoubt { doubt: Box::new(doubt.clone()), tentative })
}
