//! The laws that hold a run to what its parts declare for the proof: their ranges and their aids.

use rustc_hash::FxHashSet;

use super::sample::{Law, LawViolation, Sample};
use crate::check::budget::Budget;
use crate::check::declared::{is_solid, moving_axes, pushable_solids, undeclared_effect};
use crate::check::options::{Deaths, Options};
use crate::check::proof::Prover;
use crate::check::proof::roaming::{crate_ranges, patrol_area};
use crate::check::target::Target;
use crate::rules::{
    Area, Entity, GameState, Id, Mail, Mode, Phase, Plate, Range, Solidity, Status, cell_of, step_with_observer,
};

pub fn ranges(run: &Sample) -> Result<(), Box<LawViolation>> {
    let (level, unlimited) = (run.states[0].level(), Options::states(0));
    let budget = Budget::new(&unlimited);
    let bodies: Vec<Area> = pushable_solids(level).flat_map(|part| [part.entity.body(); 2]).collect();
    let crates = crate_ranges(level, &bodies, true, budget).unwrap_or_default();
    for part in level.parts() {
        let (id, first, is_solid) = (part.entity.id, part.entity.body(), is_solid(part));
        let beat = match part.declared.range {
            Range::Walks => patrol_area(level, &[first], &crates, budget).unwrap_or_default(),
            Range::Pushed => crates.clone(),
            _ => Vec::new(),
        };
        let beat: FxHashSet<_> = beat.into_iter().flat_map(Area::cells).collect();
        let keeps_within = |body: Area| match part.declared.range {
            Range::Anywhere => true,
            Range::Within(range) if is_solid => {
                range.contains(body) && (moving_axes(part, range) | body.min.cmpeq(first.min)).all()
            }
            Range::Within(range) => range.contains(body),
            Range::Walks | Range::Pushed => {
                body.cells().all(|cell| beat.contains(&cell) || !level.terrain().has_cell(cell))
            }
        };
        if let Some(tick) = run.states.iter().position(|state| !keeps_within(state.entity(id).body())) {
            let cell = cell_of(run.states[tick].entity(id).body().centre());
            return Err(run.breach(Law::Range, tick, Some(id), format!("at {cell} it is outside its range")));
        }
        let is_too_fast = |state: &GameState| state.entity(id).moved.abs().cmpgt(part.declared.top_speed).any();
        // Among joined rooms, a solid that wakes catches up with its clock at once.
        let keeps_its_pace = is_solid && level.terrain().rooms().is_empty();
        if let Some(tick) = run.states.iter().position(is_too_fast).filter(|_| keeps_its_pace) {
            return Err(run.breach(Law::Range, tick, Some(id), "it moved further in a tick than its `top_speed`"));
        }
    }
    Ok(())
}

/// Who posts what to whom in the step that leads to `tick`.
pub fn posted(run: &Sample, tick: usize) -> Vec<(Id, Id, Mail)> {
    let mut all = Vec::new();
    let overhear = |from, posted: &[(Id, Mail)]| all.extend(posted.iter().map(|&(to, mail)| (from, to, mail)));
    step_with_observer(&run.states[tick - 1], run.states[tick].buttons(), overhear);
    all
}

/// No part posts, or heeds, more than it has declared.
pub fn mail(run: &Sample) -> Result<(), Box<LawViolation>> {
    let level = run.states[0].level();
    for (tick, [before, state]) in (1..).zip(run.states.array_windows()) {
        for (from, to, mail) in posted(run, tick) {
            let (sender, receiver) = (level.part(from), level.part(to));
            let is_stirred = || state.entity(to) != before.entity(to) && !before.guy_touches(receiver.entity.body());
            let lie = if to == state.guy().id {
                let it = before.entity(from);
                let swept =
                    [it.body().moved(-it.moved), state.entity(from).body()].into_iter().fold(it.body(), Area::union);
                let is_far = mail.hurt
                    && sender.declared.hurts_by_touch
                    && !before.guy_swept_area().grown(before.guy().moved.abs() + 1).overlaps(swept);
                let from_afar = is_far.then_some("it hurt the guy from afar, though it `hurts_by_touch`");
                undeclared_effect(level, sender, mail, before.guy().body().feet())
                    .map(|effect| effect.description())
                    .or(from_afar)
                    .map(|detail| (from, detail))
            } else if sender.declared.meets_only_the_guy {
                Some((from, "it posted to another entity, though it `meets_only_the_guy`"))
            } else {
                let heeds = receiver.declared.meets_only_the_guy && receiver.phase == Phase::Asleep && is_stirred();
                (heeds && before.status() != Status::Dead)
                    .then_some((to, "mail changed it, though it `meets_only_the_guy`"))
            };
            lie.map_or(Ok(()), |(liar, detail)| Err(run.breach(Law::Aid, tick, Some(liar), detail)))?;
        }
        let is_hasty = |it: &&Entity| {
            let (part, was) = (level.part(it.id), before.entity(it.id));
            let waits = part.declared.waits_for_feet && was.mode == part.entity.mode && before.status() != Status::Dead;
            waits
                && (it.mode, it.solidity, it.position) != (was.mode, was.solidity, was.position)
                && !before.guy().body().rests_on(was.body())
        };
        if let Some(hasty) = state.active().iter().find(is_hasty) {
            return Err(run.breach(Law::Aid, tick, Some(hasty.id), "it changed by itself, though it `waits_for_feet`"));
        }
        let mut solids =
            state.active().iter().filter(|it| it.solidity == Solidity::Solid && level.part(it.id).declared.is_harmless);
        let has_died = state.deaths() > before.deaths();
        if let Some(crusher) =
            solids.find(|it| has_died && it.body().overlaps(state.guy().body()) && *it != before.entity(it.id))
        {
            return Err(run.breach(Law::Aid, tick, Some(crusher.id), "it crushed the guy, though it is `harmless`"));
        }
    }
    Ok(())
}

/// Up to a win, nothing may happen that the proof would call impossible.
pub fn aids(run: &Sample) -> Result<(), Box<LawViolation>> {
    let (start, unlimited) = (&run.states[0], Options::states(0));
    let budget = Budget::new(&unlimited);
    let Ok(proof) = Prover::new(start, budget) else { return Ok(()) };
    let Some(bound) = proof.reachable_set(Deaths::Respawn, budget).ok().filter(|bound| !bound.is_whole_level) else {
        return Ok(());
    };
    let goals = Target::Win.areas(start);
    let goals_are_known = Target::Win.has_certain_areas(start);
    // The last to have sent him such mail.
    let blame = |tick: usize, is_meant: fn(Mail) -> bool| {
        let mut sent = (1..=tick).rev().flat_map(|tick| posted(run, tick));
        sent.find(|&(_, to, mail)| to == start.guy().id && is_meant(mail)).map(|(from, ..)| from)
    };
    let mut never_opened: Vec<_> = proof.locks.iter().collect();
    for (tick, state) in run.states.iter().enumerate() {
        never_opened.retain(|lock| !lock.is_open(state));
        let mut shut_doors = never_opened.iter().flat_map(|lock| &lock.doors);
        let has_opened = |&&door: &&Id| {
            let (now, placed) = (state.entity(door), start.entity(door));
            (now.solidity, now.position) != (placed.solidity, placed.position)
        };
        if let Some(&door) = shut_doors.find(has_opened) {
            return Err(run.breach(Law::Aid, tick, Some(door), "it opened before anything with its tag was taken"));
        }
        if let Some((liar, detail)) = tick.checked_sub(1).and_then(|last| false_plate(&proof, &run.states[last], state))
        {
            return Err(run.breach(Law::Aid, tick, Some(liar), detail));
        }
        let mut cells = state.guy().body().cells().filter(|&cell| start.level().terrain().has_cell(cell));
        match state.status() {
            Status::Won if goals_are_known && !goals.iter().any(|&goal| run.states[tick - 1].guy_touches(goal)) => {
                return Err(run.breach(
                    Law::Aid,
                    tick,
                    blame(tick, |mail| mail.win),
                    "the guy won without touching it",
                ));
            }
            Status::Won => break,
            Status::Dead => continue,
            Status::Playing => {}
        }
        if let Some(cell) = cells.find(|&cell| !bound.touches(&proof.grid, Area::of_cell(cell))) {
            let detail = format!("the guy got to {cell}, where nothing that is declared can take him");
            let moves_him = |mail: Mail| mail != Mail { hurt: mail.hurt, steer: mail.steer, ..Mail::NONE };
            return Err(match blame(tick, moves_him) {
                None => run.breach(Law::Reach, tick, Some(start.guy().id), detail),
                sender => run.breach(Law::Aid, tick, sender, detail),
            });
        }
    }
    Ok(())
}

/// A plate that is taken with nothing on it, or a door that should have shut again.
fn false_plate(proof: &Prover, before: &GameState, state: &GameState) -> Option<(Id, &'static str)> {
    let level = state.level();
    let has_crate = |of: &GameState, area: Area| {
        of.entities().any(|it| level.part(it.id).phase == Phase::Loose && it.body().overlaps(area))
    };
    for lock in proof.locks.iter().filter(|_| before.status() == Status::Playing) {
        for (key, body) in lock.keys().iter().map(|&key| (key, state.entity(key).body())) {
            let was_taken = before.entity(key).mode == Mode::TAKEN;
            let must_be_pressed =
                level.part(key).declared.plate.is_some_and(|plate| plate == Plate::Held || !was_taken);
            if must_be_pressed
                && state.entity(key).mode == Mode::TAKEN
                && !before.guy_touches(body)
                && !has_crate(state, body)
            {
                return Some((key, "it is taken with nothing on it, though it is a `plate`"));
            }
        }
        for door in
            lock.doors.iter().map(|&door| state.entity(door)).filter(|_| lock.shuts_again && !lock.is_open(before))
        {
            if door.solidity != Solidity::Solid
                && !before.guy().body().overlaps(door.body())
                && !has_crate(before, door.body())
            {
                return Some((door.id, "it stayed open, though it `shuts_again`"));
            }
        }
    }
    None
}
