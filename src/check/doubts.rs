//! No verdict rests on a doubt: on a thing in a map that was left out, or on a start that was only guessed.

use glam::{IVec2, ivec2};

use super::options::Limit;
use super::proof::{Prover, ReachableSet};
use super::report::{Report, Verdict};
use super::search::WaypointMap;
use crate::rules::{Area, Buttons, Doubt, GameState, Scene, TILE, states_along};
use crate::timeline::Tape;

/// With more things than this to keep clear of, no run is looked for.
const MOST_AVOIDED: usize = 500;
/// With more places than this that he may start on, they aren't tried.
const MOST_STARTS: usize = 16;

/// Each thing that was left out, with its box.
fn things(start: &GameState) -> impl Iterator<Item = (Area, &Doubt)> {
    start.level().spec().doubts.iter().filter_map(|doubt| Some((doubt.area?, doubt)))
}

pub fn has_things(start: &GameState) -> bool {
    things(start).next().is_some()
}

/// One that may take him beyond `bound`: he can touch it, or it may come to him.
pub fn way_on<'a>(proof: &Prover<'a>, bound: &ReachableSet) -> Option<&'a Doubt> {
    let is_met = |&(area, doubt): &(Area, &Doubt)| doubt.may_move || bound.touches(&proof.grid, area.grown(IVec2::ONE));
    things(proof.start).find(is_met).map(|(_, doubt)| doubt)
}

/// A proof's `report`, unless a thing that was left out may be the way on.
pub fn weigh_proof(report: Report, proof: &Prover, bound: &ReachableSet) -> Report {
    match way_on(proof, bound) {
        Some(doubt) => in_doubt(&format!("{}, unless {} is the way on", report.reason, doubt.subject), doubt, report),
        None => report,
    }
}

/// A search's `report`, unless its run meets a thing that was left out and `search` finds no other.
pub fn weigh_run(
    report: Report,
    places: &WaypointMap,
    bound: &ReachableSet,
    search: impl FnOnce(&WaypointMap) -> Report,
) -> Report {
    let (start, grid) = (places.prover.start, &places.prover.grid);
    let placed = start.level().part(start.guy().id).entity.body();
    // What he was drawn inside of, such as the box of a room, neither blocks nor kills.
    let is_in_the_way =
        |&(area, doubt): &(Area, &Doubt)| doubt.may_move || doubt.possible_starts.is_empty() || !area.overlaps(placed);
    let near: Vec<_> = things(start).filter(is_in_the_way).filter(|&(area, _)| bound.touches(grid, area)).collect();
    let Some(doubt) = report.tape().and_then(|tape| first_met(start, tape, &near)) else { return report };
    if near.len() <= MOST_AVOIDED {
        let other = search(&places.avoiding(near.iter().map(|it| it.0).collect()));
        if other.tape().is_some() {
            return Report { states: report.states + other.states, ..other };
        }
    }
    in_doubt(&format!("a run wins, but none was found that keeps clear of {}", doubt.subject), doubt, report)
}

fn first_met<'a>(start: &GameState, tape: &Tape<Buttons>, things: &[(Area, &'a Doubt)]) -> Option<&'a Doubt> {
    let mut states = states_along(start, tape.inputs()).skip(1).take_while(|_| !things.is_empty());
    states.find_map(|state| things.iter().find(|(area, _)| state.guy_touches(*area)).map(|&(_, doubt)| doubt))
}

/// `report`, unless the start was guessed and the answer isn't the same from everywhere that it may be.
pub fn weigh_start(report: Report, start: &GameState, verdict_from: impl Fn(&GameState) -> Report) -> Report {
    let guess = start.level().spec().doubts.iter().find(|doubt| doubt.area.is_none());
    let Some(doubt) = guess.filter(|_| start.tick() == 0 && !matches!(report.verdict, Verdict::Unknown(_))) else {
        return report;
    };
    let of_things = things(start).flat_map(|(_, doubt)| doubt.possible_starts.iter().copied());
    let anywhere = ledge_starts(start).map(|cell| Area::of_cell(cell).feet()).chain(of_things);
    let starts: Vec<IVec2> = if doubt.possible_starts.is_empty() {
        anywhere.take(MOST_STARTS + 1).collect()
    } else {
        doubt.possible_starts.clone()
    };
    let agrees = |&feet: &IVec2| {
        let other = verdict_from(&GameState::starting_at(start.level().clone(), feet));
        std::mem::discriminant(&other.verdict) == std::mem::discriminant(&report.verdict)
    };
    if starts.len() <= MOST_STARTS && starts.iter().all(agrees) {
        return report;
    }
    let word = if report.tape().is_some() { "can" } else { "can't" };
    in_doubt(&format!("it {word} be won from {}, but {}", start.level().start(), doubt.subject), doubt, report)
}

/// The first cell of each stretch of ground that he can stand on, be it terrain or a solid.
pub fn ledge_starts(start: &GameState) -> impl Iterator<Item = IVec2> {
    let (terrain, scene) = (start.level().terrain(), Scene::new(start, Buttons::NONE));
    let stands = move |cell: IVec2| {
        let body = terrain.lifted_out_of_slopes(Area::of_cell(cell).standing(start.guy().size));
        let has_ground = || scene.is_supported(body) || terrain.has_shaped_ground(Area::of_cell(cell));
        let is_parted =
            || scene.is_wall(Area { min: body.min.with_x(cell.x * TILE), max: body.max.with_x((cell.x + 1) * TILE) });
        scene.is_free(body)
            && has_ground()
            && !terrain.kills(body)
            && (terrain.has_shaped_ground(Area::of_cell(cell)) || !is_parted())
    };
    terrain.bounds().cells().filter(move |&cell| stands(cell) && !stands(cell - ivec2(1, 0)))
}

fn in_doubt(reason: &str, doubt: &Doubt, report: Report) -> Report {
    let cell = doubt.area.map(|area| area.centre().div_euclid(IVec2::splat(TILE))).or(report.cell);
    Report {
        verdict: Verdict::Unknown(Limit::Exhausted),
        reason: format!("{reason}; {}", doubt.advice),
        cell,
        ..report
    }
}
