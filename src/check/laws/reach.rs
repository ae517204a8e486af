//! Tests that the player's abilities take them no further than those abilities declare.
//!
//! From the declarations, a proof works out an *envelope*: the highest, longest and widest that a flight can be. This
//! module compares each real flight of a run with that envelope, for as long as nothing else can have helped the player.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use super::sample_run::SampleRun;
use super::violation::{LawResult, ViolationDetail};
use crate::check::budget::Budget;
use crate::check::options::Options;
use crate::check::proof::Prover;
use crate::check::proof::flight::{FlightEnvelope, MovementLimits, TakeOff};
use crate::check::proof::grid::SpotFacts;
use crate::rules::{Aid, Area, Entity, GameState, Mail, Mode, Solidity, Status, Tile, tiles};

/// The terrain that can give the player a footing away from the ground.
const HANDHOLDS: SpotFacts = SpotFacts::LADDER.union(SpotFacts::WALL).union(SpotFacts::SWIM);

/// Tests that the player's abilities do no more in `run` than they declare, since proofs trust those declarations. It
/// checks three things: whether the player survives being hurt, how far being hurt throws them, and how high, long and
/// far they fly.
pub fn check_reach(run: &SampleRun) -> LawResult {
    let start = run.start();
    let level = start.level();
    let player = start.guy().id;
    // The player only gains powers, so the last state has all that any flight can have used.
    let power = run.states[run.states.len() - 1].moveset().power;
    let options = Options::states(0);
    // Where no proof can be made, a false declaration does no harm.
    let Ok(prover) = Prover::new(start, Budget::new(&options)) else { return Ok(()) };
    let Ok(limits) = MovementLimits::new(level, power, &FxHashSet::default()) else { return Ok(()) };
    if level.part(player).declared.aid == Aid::Unknown {
        return Ok(());
    }

    let mut knock_backs = KnockBackCounter { max_count: 0, max_speed: IVec2::ZERO, count: 0 };
    let moveset = level.moveset_with(power);
    for (_, reach) in moveset.declared_reaches(level.abilities()) {
        for air_move in reach.air_moves.iter().filter(|air_move| air_move.is_knock_back) {
            knock_backs.max_count += air_move.count;
            knock_backs.max_speed = knock_backs.max_speed.max(air_move.exit_speed);
        }
    }
    let mut flights = FlightTracker::new(&prover, &limits, *start.guy());

    for tick in (1..run.states.len()).filter(|&tick| run.states[tick].status() == Status::Playing) {
        let step = PlayerStep::of(run, tick);
        let to_violation = |detail| run.violation(tick, Some(player), detail);
        if step.was_alive && step.is_hurt && !limits.reach.survives_harm {
            return Err(to_violation(ViolationDetail::SurvivedHarm));
        }
        knock_backs.check_step(&step, &prover).map_err(to_violation)?;
        flights.check_step(&step).map_err(to_violation)?;
    }
    Ok(())
}

/// What happened to the player in one step of a run.
struct PlayerStep<'a> {
    tick: usize,
    /// The player before the step.
    previous: &'a Entity,
    /// The game after the step.
    state: &'a GameState,
    /// The mail that the player received.
    mail: Vec<Mail>,
    /// False if the player respawned in this step.
    was_alive: bool,
    is_hurt: bool,
}

impl<'a> PlayerStep<'a> {
    /// Describes the step of `run` that leads to `tick`.
    fn of(run: &'a SampleRun, tick: usize) -> Self {
        let before = &run.states[tick - 1];
        let state = &run.states[tick];
        let received = run.mail_sent(tick).into_iter().filter(|sent| sent.receiver == state.guy().id);
        let mail: Vec<Mail> = received.map(|sent| sent.mail).collect();
        let is_hurt = mail.iter().any(|mail| mail.hurt) || state.level().terrain().has_spikes(state.guy().body());
        Self { tick, previous: before.guy(), state, mail, was_alive: before.status() == Status::Playing, is_hurt }
    }

    /// If an ability threw the player back in this step because they were hurt, returns the speed that it gave them,
    /// sideways and upward. A push or a bounce from an entity doesn't count.
    fn knock_back_speed(&self) -> Option<IVec2> {
        let guy = self.state.guy();
        let was_just_thrown = [Mode::THROWN, Mode::BOUNCE].contains(&guy.mode) && self.state.age(guy.since) == 0;
        let was_thrown_by_entity = self.mail.iter().any(|mail| mail.push != IVec2::ZERO || mail.bounce.is_some());
        if !self.is_hurt || !was_just_thrown || was_thrown_by_entity {
            return None;
        }
        let sideways = if guy.mode == Mode::THROWN { guy.velocity.x.abs() } else { 0 };
        let upward = if guy.velocity.y < self.previous.velocity.y { -guy.velocity.y } else { 0 };
        Some(ivec2(sideways, upward))
    }
}

/// Counts how often being hurt has thrown the player since their last footing, and compares that with the declarations.
struct KnockBackCounter {
    max_count: u32,
    max_speed: IVec2,
    count: u32,
}

impl KnockBackCounter {
    /// Counts a knock-back in `step`, which is the player being thrown because they were hurt. Fails if it is faster
    /// than the abilities declare, or one more than they allow.
    ///
    /// The count starts again when the player lands, can hold on to something, gets a message from an entity without
    /// being hurt, or respawns.
    fn check_step(&mut self, step: &PlayerStep, prover: &Prover) -> Result<(), ViolationDetail> {
        if let Some(speed) = step.knock_back_speed() {
            self.count += 1;
            if speed.cmpgt(self.max_speed).any() {
                return Err(ViolationDetail::KnockBackTooFast { speed, declared: self.max_speed });
            }
            if self.count > self.max_count {
                return Err(ViolationDetail::TooManyKnockBacks { count: self.count, declared: self.max_count });
            }
            return Ok(());
        }
        let guy = step.state.guy();
        let got_other_mail = !step.is_hurt && !step.mail.is_empty();
        let can_hold_on = prover.grid.touching(guy.body()).any(|spot| prover.grid.facts(spot).intersects(HANDHOLDS));
        if guy.grounded || can_hold_on || got_other_mail || !step.was_alive {
            self.count = 0;
        }
        Ok(())
    }
}

/// When and where a flight began.
#[derive(Clone, Copy)]
struct FlightStart {
    tick: usize,
    guy: Entity,
}

/// Follows the player's flights through a run, and compares each with the envelope that the declarations allow.
struct FlightTracker<'a> {
    prover: &'a Prover<'a>,
    limits: &'a MovementLimits,
    /// The envelope of a flight that begins on the ground.
    jump_envelope: FlightEnvelope,
    /// The envelope of a flight that begins at rest in the air.
    fall_envelope: FlightEnvelope,
    /// The start of the present flight. It is `None` once something other than an ability may have helped the player.
    flight: Option<FlightStart>,
    /// How far the present flight may have been shifted sideways by sliding around the corners of ceilings.
    corner_slide_distance: i64,
}

impl<'a> FlightTracker<'a> {
    /// Starts tracking a run in which the player begins as `guy`.
    fn new(prover: &'a Prover, limits: &'a MovementLimits, guy: Entity) -> Self {
        Self {
            prover,
            limits,
            jump_envelope: limits.flight_envelope(TakeOff::plain(limits.tuning.jump_speed)),
            fall_envelope: limits.flight_envelope(TakeOff::plain(0)),
            flight: Some(FlightStart { tick: 0, guy }),
            corner_slide_distance: 0,
        }
    }

    /// Follows the player's jump or fall through `step`. Fails if it has become higher, longer or wider than their
    /// abilities declare. A flight that anything else may have helped isn't judged, and landing starts a new one.
    fn check_step(&mut self, step: &PlayerStep) -> Result<(), ViolationDetail> {
        let guy = step.state.guy();
        let corner_correction = self.limits.tuning.corner_correction;
        let surroundings = guy.swept_area().grown(self.limits.max_velocity + corner_correction);
        let is_helped = self.may_have_been_helped(step, surroundings);
        if is_helped {
            self.flight = None;
        }
        // A player whose head clips a ceiling's corner is slid round it. Allow for the extra distance.
        let was_shifted_while_rising = guy.moved.y < 0 && guy.moved.x != guy.velocity.x;
        if was_shifted_while_rising && step.state.level().terrain().touches(surroundings, Tile::Solid) {
            self.corner_slide_distance += i64::from(corner_correction);
        }
        if let Some(start) = self.flight {
            self.check_within_envelope(start, step)?;
        }
        if guy.grounded {
            self.flight = if is_helped { None } else { Some(FlightStart { tick: step.tick, guy: *guy }) };
            self.corner_slide_distance = 0;
        }
        Ok(())
    }

    /// Returns whether anything but the player's abilities may have moved them in `step`: a respawn, harm, an entity's
    /// mail, or a slope, ladder, wall, water, conveyor or solid entity within `surroundings`.
    fn may_have_been_helped(&self, step: &PlayerStep, surroundings: Area) -> bool {
        let grid = &self.prover.grid;
        let may_move_player =
            |mail: &Mail| *mail != Mail { hurt: mail.hurt, steer: mail.steer, respawn: mail.respawn, ..Mail::NONE };
        let is_special_terrain =
            |spot| grid.facts(spot).intersects(HANDHOLDS | SpotFacts::BELT | SpotFacts::SPIKES_ABOUT);
        let is_nearby_solid =
            |entity: &Entity| entity.solidity != Solidity::None && entity.swept_area().overlaps(surroundings);
        !step.was_alive
            || step.is_hurt
            || step.mail.iter().any(may_move_player)
            || step.state.level().terrain().has_shaped_ground(surroundings)
            || grid.touching(surroundings).any(is_special_terrain)
            || step.state.near(surroundings).any(is_nearby_solid)
    }

    /// Fails if, after `step`, the jump or fall that began at `start` is outside its envelope. The envelope is the
    /// highest, longest and widest flight that the player's abilities declare.
    fn check_within_envelope(&self, start: FlightStart, step: &PlayerStep) -> Result<(), ViolationDetail> {
        let envelope = if start.guy.grounded { &self.jump_envelope } else { &self.fall_envelope };
        let offset = step.state.guy().position - start.guy.position;
        // Depth grows downward, so it is negative above the start.
        let depth = i64::from(offset.y);
        let ticks = (step.tick - start.tick) as i64;
        if depth < envelope.peak_depth() {
            Err(ViolationDetail::RoseTooHigh { tiles: -tiles(offset.y) })
        } else if ticks > envelope.max_ticks_above(depth) + self.max_hover_ticks() {
            Err(ViolationDetail::FellTooSlowly { ticks, tiles_fallen: tiles(offset.y) })
        } else if i64::from(offset.x.abs()) > envelope.max_distance_above(depth) + self.corner_slide_distance {
            Err(ViolationDetail::FlewTooFar { tiles: tiles(offset.x).abs() })
        } else {
            Ok(())
        }
    }

    /// Returns the longest time for which a move such as a dash off a ledge can keep the player from falling. The
    /// computed limits of a flight include the distance of such a move but not its time, so the caller adds this.
    fn max_hover_ticks(&self) -> i64 {
        self.limits.reach.air_moves.iter().map(|air_move| i64::from(air_move.ticks) + 1).max().unwrap_or(0)
    }
}
