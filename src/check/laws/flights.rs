//! The law that holds each flight of a run to what the guy's abilities declare.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use super::promises::posted;
use super::sample::{Law, LawViolation, Sample};
use crate::check::budget::Budget;
use crate::check::options::Options;
use crate::check::proof::Prover;
use crate::check::proof::flight::{MovementLimits, TakeOff};
use crate::check::proof::grid::SpotFacts;
use crate::rules::{Aid, Entity, GameState, Mail, Mode, Solidity, Status, Tile, tiles};

/// Follows each flight from plain ground, or from rest in the air, for as long as nothing else can have helped him.
pub fn keep_within_reach(run: &Sample) -> Result<(), Box<LawViolation>> {
    let (start, unlimited) = (&run.states[0], Options::states(0));
    let (level, last) = (start.level(), &run.states[run.states.len() - 1]);
    let (Ok(proof), Ok(envelope)) = (
        Prover::new(start, Budget::new(&unlimited)),
        MovementLimits::new(level, last.moveset().power, &FxHashSet::default()),
    ) else {
        return Ok(());
    };
    if level.part(start.guy().id).declared.aid == Aid::Unknown {
        return Ok(());
    }
    let flight =
        |speed| envelope.flight_envelope(TakeOff { upward_speed: speed, may_drift: false, may_be_mid_move: false });
    let (jump, drop) = (flight(envelope.tuning.jump_speed), flight(0));
    let (mut began, mut slid): (Option<(usize, &Entity)>, _) = (Some((0, start.guy())), 0);
    let moveset = level.moveset_with(last.moveset().power);
    let declared = moveset
        .declared_reaches(level.abilities())
        .flat_map(|(_, reach)| reach.air_moves)
        .filter(|leap| leap.is_knock_back);
    let (most_knocks, fastest_knock) =
        declared.fold((0, IVec2::ZERO), |all, it| (all.0 + it.count, all.1.max(it.exit_speed)));
    let has_footing = |state: &GameState| {
        proof
            .grid
            .touching(state.guy().body())
            .any(|spot| proof.grid.facts(spot).intersects(SpotFacts::LADDER | SpotFacts::WALL | SpotFacts::SWIM))
    };
    let mut knocks = 0;
    for (tick, state) in run.states.iter().enumerate().skip(1).filter(|(_, state)| state.status() == Status::Playing) {
        let (guy, breach) =
            (state.guy(), |detail: String| Err(run.breach(Law::Reach, tick, Some(start.guy().id), detail)));
        let mail: Vec<Mail> =
            posted(run, tick).into_iter().filter(|(_, to, _)| *to == guy.id).map(|(.., mail)| mail).collect();
        let was_alive = run.states[tick - 1].status() == Status::Playing;
        let is_hurt = mail.iter().any(|mail| mail.hurt) || level.terrain().has_spikes(guy.body());
        if was_alive && is_hurt && !envelope.reach.survives_harm {
            return breach("the guy survived harm; declare that with `survives_harm`".into());
        }

        let before = run.states[tick - 1].guy();
        let is_thrown = [Mode::THROWN, Mode::BOUNCE].contains(&guy.mode) && state.age(guy.since) == 0;
        if is_hurt && is_thrown && mail.iter().all(|mail| mail.push == IVec2::ZERO && mail.bounce.is_none()) {
            knocks += 1;
            let rise = if guy.velocity.y < before.velocity.y { -guy.velocity.y } else { 0 };
            let speed = ivec2(if guy.mode == Mode::THROWN { guy.velocity.x.abs() } else { 0 }, rise);
            if speed.cmpgt(fastest_knock).any() {
                return breach(format!(
                    "a hurt threw the guy at {speed}, and `survives_harm` declares {fastest_knock}"
                ));
            } else if knocks > most_knocks {
                return breach(format!(
                    "{knocks} hurts threw the guy between footings, and `survives_harm` declares {most_knocks}"
                ));
            }
        } else if !is_hurt && !mail.is_empty() || guy.grounded || !was_alive || has_footing(state) {
            knocks = 0;
        }

        let near = guy
            .body()
            .union(guy.body().moved(-guy.moved))
            .grown(envelope.max_velocity + envelope.tuning.corner_correction);
        let is_helped = !was_alive
            || is_hurt
            || level.terrain().has_shaped_ground(near)
            || mail
                .iter()
                .any(|mail| *mail != Mail { hurt: mail.hurt, steer: mail.steer, respawn: mail.respawn, ..Mail::NONE })
            || proof.grid.touching(near).any(|spot| {
                proof.grid.facts(spot).intersects(
                    SpotFacts::LADDER | SpotFacts::WALL | SpotFacts::SWIM | SpotFacts::BELT | SpotFacts::SPIKES_ABOUT,
                )
            })
            || state
                .active()
                .iter()
                .any(|it| it.solidity != Solidity::None && it.body().union(it.body().moved(-it.moved)).overlaps(near));
        began = began.filter(|_| !is_helped);
        // Under a corner, he may be slid round it.
        slid += i64::from(envelope.tuning.corner_correction)
            * i64::from(guy.moved.y < 0 && guy.moved.x != guy.velocity.x && level.terrain().touches(near, Tile::Solid));
        if let Some((first, from)) = began {
            let (flight, went) =
                (if from.grounded { &jump } else { &drop }, (guy.position - from.position).as_i64vec2());
            let (ticks, [across, down]) = ((tick - first) as i64, went.to_array().map(|units| tiles(units as i32)));
            if went.y < flight.peak_depth() {
                return breach(format!(
                    "the guy rose {:.2} tiles in one flight; declare `jumps`, `dashes` or `floats`",
                    -down
                ));
            } else if ticks > flight.max_ticks_above(went.y) + hovering(&envelope) {
                return breach(format!(
                    "after {ticks} ticks in the air, the guy was still {:.2} tiles {} where he began; declare `falls_at`, \
                     `floats` or `jumps`",
                    down.abs(),
                    if down < 0.0 { "above" } else { "below" }
                ));
            } else if went.x.abs() > flight.max_distance_above(went.y) + slid {
                return breach(format!(
                    "the guy went {:.2} tiles across in one flight; declare `runs_at` or `dashes`",
                    across.abs()
                ));
            }
        }
        if guy.grounded {
            (began, slid) = ((!is_helped).then_some((tick, guy)), 0);
        }
    }
    Ok(())
}

/// The ticks for which a leap from the ground can keep him level. A flight counts only the distance of those.
fn hovering(envelope: &MovementLimits) -> i64 {
    envelope.reach.air_moves.iter().map(|leap| i64::from(leap.ticks) + 1).max().unwrap_or(0)
}
