//! Tests that entities keep the declarations that proofs rely on: where they can go, and what they can do to the player.

use glam::IVec2;
use rustc_hash::FxHashSet;

use super::sample_run::{SampleRun, SentMail};
use super::violation::{LawResult, ViolationDetail};
use crate::check::budget::Budget;
use crate::check::declared::{is_solid, moving_axes, pushable_solids, undeclared_effect};
use crate::check::jobs::run_to_end;
use crate::check::options::{Deaths, Options};
use crate::check::proof::roaming::{crate_ranges, patrol_area};
use crate::check::proof::{Prover, ReachableSet};
use crate::check::target::Target;
use crate::rules::{Area, GameState, Id, Level, Mail, Mode, Part, Phase, Plate, Range, Solidity, Status, cell_of};

/// An entity whose declaration has been seen to be false, and what it did.
type FalseDeclaration = (Id, ViolationDetail);

/// Tests two promises that kinds make and proofs rely on. Throughout `run`, every entity must stay within its range,
/// the region that it declares it never leaves. Every solid must keep to its declared top speed.
pub fn check_ranges(run: &SampleRun) -> LawResult {
    let level = run.start().level();
    // Nothing is searched here, so no search states are needed.
    let options = Options::states(0);
    let budget = Budget::new(&options);
    // `crate_ranges` takes two boxes for each crate: where it is now, and where a death puts it back.
    let crate_bodies: Vec<Area> = pushable_solids(level).flat_map(|part| [part.entity.body(); 2]).collect();
    let crate_areas = crate_ranges(level, &crate_bodies, true, budget).unwrap_or_default();

    for part in level.parts() {
        let id = part.entity.id;
        let roaming_areas = match part.declared.range {
            Range::Walks => patrol_area(level, &[part.entity.body()], &crate_areas, budget).unwrap_or_default(),
            Range::Pushed => crate_areas.clone(),
            _ => Vec::new(),
        };
        let roaming_cells: FxHashSet<IVec2> = roaming_areas.into_iter().flat_map(Area::cells).collect();
        for (tick, state) in run.states.iter().enumerate() {
            let body = state.entity(id).body();
            if !is_within_range(level, part, body, &roaming_cells) {
                return Err(run.violation(tick, Some(id), ViolationDetail::LeftRange { cell: cell_of(body.centre()) }));
            }
        }

        // In a level of joined rooms, a solid jumps to its scheduled place when its room wakes, so no speed limit holds.
        if is_solid(part) && level.terrain().rooms().is_empty() {
            let is_too_fast = |state: &GameState| state.entity(id).moved.abs().cmpgt(part.declared.top_speed).any();
            if let Some(tick) = run.states.iter().position(is_too_fast) {
                return Err(run.violation(tick, Some(id), ViolationDetail::ExceededTopSpeed));
            }
        }
    }
    Ok(())
}

/// Returns whether an entity whose box is `body` is inside the region that it promises never to leave. `part` holds
/// that promise.
///
/// An entity that walks or is pushed declares no fixed box. For it, `roaming_cells` holds the cells that proofs expect
/// it to keep to.
fn is_within_range(level: &Level, part: &Part, body: Area, roaming_cells: &FxHashSet<IVec2>) -> bool {
    match part.declared.range {
        Range::Anywhere => true,
        Range::Within(range) if is_solid(part) => {
            // Along an axis on which its range leaves it no room, a solid must stay exactly where it started.
            let is_unmoved = body.min.cmpeq(part.entity.body().min);
            range.contains(body) && (moving_axes(part, range) | is_unmoved).all()
        }
        Range::Within(range) => range.contains(body),
        Range::Walks | Range::Pushed => {
            body.cells().all(|cell| roaming_cells.contains(&cell) || !level.terrain().has_cell(cell))
        }
    }
}

/// Tests that on every tick of `run`, entities affect the player and each other only in the ways that they declare.
pub fn check_interactions(run: &SampleRun) -> LawResult {
    for tick in 1..run.states.len() {
        let before = &run.states[tick - 1];
        let after = &run.states[tick];
        let false_declaration = (run.mail_sent(tick).into_iter())
            .find_map(|sent| find_undeclared_mail(sent, before, after))
            .or_else(|| find_change_without_feet(before, after))
            .or_else(|| find_harmless_crusher(before, after));
        if let Some((culprit, detail)) = false_declaration {
            return Err(run.violation(tick, Some(culprit), detail));
        }
    }
    Ok(())
}

/// Tests one piece of mail, a message between entities such as "you are hurt", against what its sender and its receiver
/// promise about themselves. It was sent in the step from `before` to `after`. Returns the entity that broke a promise,
/// and how, if either did.
fn find_undeclared_mail(sent: SentMail, before: &GameState, after: &GameState) -> Option<FalseDeclaration> {
    let level = before.level();
    let sender = level.part(sent.sender);
    if sent.receiver == after.guy().id {
        if let Some(effect) = undeclared_effect(level, sender, sent.mail, before.guy().body().feet()) {
            return Some((sent.sender, ViolationDetail::UndeclaredMail(effect)));
        }
        let hurts_from_afar =
            sent.mail.hurt && sender.declared.hurts_by_touch && !may_have_touched_player(sent.sender, before, after);
        return hurts_from_afar.then_some((sent.sender, ViolationDetail::HurtFromAfar));
    }
    if level.part(sent.receiver).declared.is_controlled {
        return None;
    }
    if sender.declared.meets_only_the_guy {
        return Some((sent.sender, ViolationDetail::PostedToOtherEntity));
    }

    // A sleeping entity that has changed, with no touch and no respawn to explain it, must have reacted to the mail.
    let receiver = level.part(sent.receiver);
    let has_reacted = receiver.declared.meets_only_the_guy
        && receiver.phase == Phase::Asleep
        && after.entity(sent.receiver) != before.entity(sent.receiver)
        && !before.guy_touches(receiver.entity.body())
        && before.status() != Status::Dead;
    has_reacted.then_some((sent.receiver, ViolationDetail::ChangedByOtherEntity))
}

/// Returns whether the entity `id` came close enough to touch the player around the step from `before` to `after`. It is
/// generous: it takes in all the space that either of them swept in that step and the one before.
fn may_have_touched_player(id: Id, before: &GameState, after: &GameState) -> bool {
    let entity_swept = before.entity(id).swept_area().union(after.entity(id).body());
    let player_swept = before.guy_swept_area().grown(before.guy().moved.abs() + 1);
    player_swept.overlaps(entity_swept)
}

/// Finds an entity that breaks its `waits_for_feet` promise: to stay as it started until the player stands on it, as a
/// crumbling block does. It looks at the one step from `before` to `after`.
fn find_change_without_feet(before: &GameState, after: &GameState) -> Option<FalseDeclaration> {
    // A respawn resets entities, which is allowed.
    if before.status() == Status::Dead {
        return None;
    }
    for now in after.active() {
        let part = after.level().part(now.id);
        let earlier = before.entity(now.id);
        let was_waiting = part.declared.waits_for_feet && earlier.mode == part.entity.mode;
        let has_changed =
            now.mode != earlier.mode || now.solidity != earlier.solidity || now.position != earlier.position;
        if was_waiting && has_changed && !before.guy().body().rests_on(earlier.body()) {
            return Some((now.id, ViolationDetail::ChangedWithoutFeet));
        }
    }
    None
}

/// If the player died between `before` and `after`, finds a solid that is declared harmless but has moved into them.
fn find_harmless_crusher(before: &GameState, after: &GameState) -> Option<FalseDeclaration> {
    if after.deaths() <= before.deaths() {
        return None;
    }
    let crusher = after.awake().find(|&entity| {
        entity.solidity == Solidity::Solid
            && after.level().part(entity.id).declared.is_harmless
            && entity.body().overlaps(after.guy().body())
            && entity != before.entity(entity.id)
    })?;
    Some((crusher.id, ViolationDetail::CrushedPlayer))
}

/// Tests that, up to its first win, `run` does nothing that a proof would call impossible. No door may open without its
/// key, and no win may come without touching a goal. The player must also stay in the cells that the proof allows.
///
/// A proof works those out from each entity's aid, which is its promise of how much it can help the player. So a
/// failure means that a promise is false.
pub fn check_aids(run: &SampleRun) -> LawResult {
    let start = run.start();
    let options = Options::states(0);
    let budget = Budget::new(&options);
    // If nothing can be proved in this level, no false declaration can make a proof wrong.
    let Ok(prover) = Prover::new(start, budget) else { return Ok(()) };
    let Ok(reachable) = run_to_end(prover.reachable_set(Deaths::Respawn, budget)) else { return Ok(()) };
    if reachable.is_whole_level {
        return Ok(());
    }

    let mut never_opened_locks: Vec<_> = prover.locks.iter().collect();
    for (tick, state) in run.states.iter().enumerate() {
        never_opened_locks.retain(|lock| !lock.is_open(state));
        for &door in never_opened_locks.iter().flat_map(|lock| &lock.doors) {
            let now = state.entity(door);
            if now.solidity != start.entity(door).solidity || now.position != start.entity(door).position {
                return Err(run.violation(tick, Some(door), ViolationDetail::OpenedWithoutKey));
            }
        }
        if tick > 0
            && let Some((culprit, detail)) = find_false_plate_or_door(&prover, &run.states[tick - 1], state)
        {
            return Err(run.violation(tick, Some(culprit), detail));
        }
        match state.status() {
            Status::Playing => check_player_is_within(run, tick, &prover, &reachable)?,
            Status::Dead => {}
            Status::Won => return check_win_touched_goal(run, tick),
        }
    }
    Ok(())
}

/// Tests that at `tick` of `run` the player is only in cells that a proof has found to be `reachable`. If not, it blames
/// the last entity that moved the player or, if none has, the player's abilities.
fn check_player_is_within(run: &SampleRun, tick: usize, prover: &Prover, reachable: &ReachableSet) -> LawResult {
    let guy = run.states[tick].guy();
    let terrain = run.start().level().terrain();
    let is_ruled_out = |&cell: &IVec2| terrain.has_cell(cell) && !reachable.touches(&prover.grid, Area::of_cell(cell));
    let Some(cell) = guy.body().cells().find(is_ruled_out) else { return Ok(()) };

    let does_more_than_hurt_or_steer = |mail: Mail| mail != Mail { hurt: mail.hurt, steer: mail.steer, ..Mail::NONE };
    Err(match last_sender_to_player(run, tick, does_more_than_hurt_or_steer) {
        Some(sender) => run.violation(tick, Some(sender), ViolationDetail::SentOutOfReach { cell }),
        None => run.violation(tick, Some(guy.id), ViolationDetail::MovedOutOfReach { cell }),
    })
}

/// Tests that the win at `tick` of `run` came from touching a goal, if the level's goals declare that it must.
fn check_win_touched_goal(run: &SampleRun, tick: usize) -> LawResult {
    let goals = Target::Win.areas(run.start());
    let must_touch_goal = Target::Win.has_certain_areas(run.start());
    if must_touch_goal && !goals.iter().any(|&goal| run.states[tick - 1].guy_touches(goal)) {
        let culprit = last_sender_to_player(run, tick, |mail| mail.win);
        return Err(run.violation(tick, culprit, ViolationDetail::WonWithoutTouch));
    }
    Ok(())
}

/// Returns the entity that last sent the player a message that `is_relevant` accepts, such as a bounce or a push. It
/// looks back from `last_tick` of `run`, and is used to choose which entity to blame.
fn last_sender_to_player(run: &SampleRun, last_tick: usize, is_relevant: impl Fn(Mail) -> bool) -> Option<Id> {
    let player = run.start().guy().id;
    let mut latest_first = (1..=last_tick).rev().flat_map(|tick| run.mail_sent(tick));
    let found = latest_first.find(|sent| sent.receiver == player && is_relevant(sent.mail))?;
    Some(found.sender)
}

/// Looks at the step from `before` to `after` for a pressure plate that is down with nothing on it, or a door that stays
/// open although its plate is up and nothing is in its way.
fn find_false_plate_or_door(prover: &Prover, before: &GameState, after: &GameState) -> Option<FalseDeclaration> {
    if before.status() != Status::Playing {
        return None;
    }
    for lock in &prover.locks {
        for &key in lock.keys().iter() {
            // A lock's keys are whatever opens it, which includes plates. A plate that is down is in `Mode::TAKEN`.
            let Some(plate) = after.level().part(key).declared.plate else { continue };
            // A held plate needs weight on every tick. Any other plate needs it only on the tick when it goes down.
            let needs_weight = plate == Plate::Held || before.entity(key).mode != Mode::TAKEN;
            let is_down = after.entity(key).mode == Mode::TAKEN;
            let body = after.entity(key).body();
            if is_down && needs_weight && !before.guy_touches(body) && !has_crate_in(after, body) {
                return Some((key, ViolationDetail::PlatePressedByNothing));
            }
        }
        if lock.shuts_again && !lock.is_open(before) {
            for door in lock.doors.iter().map(|&id| after.entity(id)) {
                let is_blocked = before.guy().body().overlaps(door.body()) || has_crate_in(before, door.body());
                if door.solidity != Solidity::Solid && !is_blocked {
                    return Some((door.id, ViolationDetail::StayedOpen));
                }
            }
        }
    }
    None
}

/// Returns whether a crate, or any other loose solid, overlaps `area`.
fn has_crate_in(state: &GameState, area: Area) -> bool {
    state.entities().any(|entity| state.level().part(entity.id).phase == Phase::Loose && entity.body().overlaps(area))
}
