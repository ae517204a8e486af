//! The laws that hold a run to what its parts declare for the proof: their ranges and their aids.

use rustc_hash::FxHashSet;

use super::aids::{beat, moves, solids};
use super::laws::{Breach, Law, Run};
use super::options::{Budget, Options, Target};
use super::site::Site;
use crate::rules::{Area, GameState, Range, Solidity, Status, cell_of};

pub fn ranges(run: &Run) -> Result<(), Box<Breach>> {
    let (level, unlimited) = (run.states[0].level(), Options::states(0));
    for part in level.parts() {
        let (id, first) = (part.entity.id, part.entity.body());
        let beat = (part.range == Range::Walks).then(|| beat(level, &[first], Budget::new(&unlimited)));
        let beat: FxHashSet<_> = beat.into_iter().flatten().flatten().flat_map(Area::cells).collect();
        let is_solid = solids(level).any(|(solid, _)| solid.entity.id == id);
        let keeps_within = |body: Area| match part.range {
            Range::Anywhere => true,
            Range::Within(range) if is_solid => {
                range.contains(body) && (moves(part, range) | body.min.cmpeq(first.min)).all()
            }
            Range::Within(range) => range.contains(body),
            Range::Walks => body.cells().all(|cell| beat.contains(&cell) || !level.terrain().has(cell)),
        };
        if let Some(tick) = run.states.iter().position(|state| !keeps_within(state.entity(id).body())) {
            let cell = cell_of(run.states[tick].entity(id).body().centre());
            return Err(run.breach(Law::Range, tick, Some(id), format!("at {cell} it is outside its range")));
        }
    }
    Ok(())
}

/// Up to his first death or win, nothing may happen that the proof would call impossible.
pub fn aids(run: &Run) -> Result<(), Box<Breach>> {
    let (start, unlimited) = (&run.states[0], Options::states(0));
    let budget = Budget::new(&unlimited);
    let Some(site) = Site::new(start, budget).ok().filter(|site| site.aids.unbounded.is_none()) else { return Ok(()) };
    let Ok((reach, _)) = site.reach(budget) else { return Ok(()) };
    let (goals, goals_are_known) = Target::Win.areas(start);
    let at_goal = |state: &GameState| goals.iter().any(|goal| goal.overlaps(state.guy().body()));
    for (tick, state) in run.states.iter().enumerate() {
        let mut shut_doors = site.locks.iter().filter(|lock| !lock.is_open(state)).flat_map(|lock| &lock.doors);
        if let Some(&door) = shut_doors.find(|&&door| state.entity(door).solidity != Solidity::Solid) {
            return Err(run.breach(Law::Aid, tick, Some(door), "it opened before anything with its tag was taken"));
        }
        let mut cells = state.guy().body().cells().filter(|&cell| start.level().terrain().has(cell));
        match state.status() {
            Status::Won if goals_are_known && !at_goal(state) => {
                return Err(run.breach(Law::Aid, tick, None, "the guy won without touching anything that `Wins`"));
            }
            Status::Won | Status::Dead => break,
            Status::Playing => {}
        }
        if let Some(cell) = cells.find(|&cell| !reach.touches(&site.grid, Area::of_cell(cell))) {
            let detail = format!("the guy got to {cell}, where no declared aid can take him");
            return Err(run.breach(Law::Aid, tick, None, detail));
        }
    }
    Ok(())
}
