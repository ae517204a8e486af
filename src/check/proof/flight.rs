//! How high and how far one flight can take the guy. Every number here errs on his side.
//!
//! A flight lasts from one footing to the next. In it he may jump in the last tick of coyote time, and then make each
//! leap that his abilities declare. Each of those begins a row of vertical speeds, one for each tick, under the least
//! gravity that any buttons give. However he orders and cuts those rows, after so many ticks he is no higher than by the
//! same number of their slowest speeds. So all the rows are sorted into one.

use std::iter::{repeat_n, successors};

use glam::{BVec2, IVec2, ivec2};
use rustc_hash::FxHashSet;

use crate::check::declared::{moving_axes, moving_solids};
use crate::rules::{Aid, AirMove, Grip, Id, Level, Part, Power, Range, Reach, TILE, Tuning};

/// With more ticks than this in a flight, before he falls as fast as he can, nothing is proved.
const MOST_TICKS: i64 = 200_000;
/// Speed beyond a run that takes longer than this to wear off is taken never to.
const LONGEST_WEAR: i64 = 120;

/// How a flight begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TakeOff {
    /// Upward.
    pub upward_speed: i32,
    /// Whether he may have the sideways speed of moving ground, or be a little off the spot.
    pub may_drift: bool,
    /// Whether he may be in the middle of a leap, or thrown.
    pub may_be_mid_move: bool,
}

/// What holds for every flight in a level, with some powers.
pub struct MovementLimits {
    pub tuning: Tuning,
    /// Of all his abilities together.
    pub reach: Reach,
    /// The fastest that he can rise, outside a leap's own ticks.
    pub max_rise_speed: i32,
    /// The player's greatest velocity, with that of a belt or a push added. `SpeedLimit` gives how far they really move.
    pub max_velocity: IVec2,
    /// Whether his flight may begin anew wherever something hurts him.
    pub knocks_are_launches: bool,
    /// The sideways speed that he can keep up.
    pub run: i32,
    /// That which he can keep from moving ground, and that of the fastest belt.
    drift: i32,
    pub belt: i32,
    /// That of the fastest push.
    thrown: i32,
    /// The most that he may have as a flight begins.
    pub left_over: i32,
}

impl MovementLimits {
    /// It fails with the name of an ability that may take him anywhere. The solids that are `waiting` never move.
    pub fn new(level: &Level, power: Power, waiting: &FxHashSet<Id>) -> Result<Self, &'static str> {
        let moveset = level.moveset_with(power);
        if let Some((ability, _)) = moveset.declared_reaches(level.abilities()).find(|(_, reach)| reach.is_anywhere) {
            return Err(ability.name);
        }
        let envelope = Self::of(level, power, waiting);
        let gravity = envelope.least_gravity();
        let ticks = |leap: &AirMove| {
            i64::from(leap.count + 1) * (i64::from(leap.ticks) + i64::from((leap.exit_speed.y + TILE) / gravity))
        };
        let all =
            envelope.reach.air_moves.iter().map(ticks).sum::<i64>() + i64::from(envelope.max_rise_speed / gravity);
        if all > MOST_TICKS { Err("tuning") } else { Ok(envelope) }
    }

    /// The same, leaving out what isn't declared. It then proves nothing.
    pub fn as_far_as_declared(level: &Level, power: Power) -> Self {
        Self::of(level, power, &FxHashSet::default())
    }

    fn of(level: &Level, power: Power, waiting: &FxHashSet<Id>) -> Self {
        let moveset = level.moveset_with(power);
        let mut reach =
            moveset.declared_reaches(level.abilities()).fold(Reach::nothing(), |all, (_, own)| all.union(&own));
        let has_one_jump = moveset.tuning.jump_speed == level.tuning().jump_speed;
        reach.spares_jumps =
            has_one_jump && moveset.declared_reaches(level.abilities()).all(|(_, own)| own.spares_jumps);
        let tuning = moveset.tuning;
        let aids = || level.parts().iter().map(|part| part.declared.aid);
        let lift = aids().filter_map(|aid| if let Aid::Lift(height) = aid { Some(height) } else { None }).max();
        let pushes = aids().filter_map(|aid| if let Aid::Push(velocity) = aid { Some(velocity.abs()) } else { None });
        let push = pushes.fold(IVec2::ZERO, IVec2::max).min(IVec2::splat(64 * TILE));
        let moving = moving_solids(level)
            .filter(|(part, _)| !waiting.contains(&part.entity.id))
            .fold(BVec2::FALSE, |all, (part, range)| all | moving_axes(part, range));
        let belt = level.materials().iter().map(|material| material.conveyor_speed.abs()).max().unwrap_or(0);
        let drift = if moving.x { tuning.platform_boost } else { belt.min(tuning.platform_boost) };

        let (bursts, ends) =
            (reach.air_moves.iter().map(|it| it.speed), reach.air_moves.iter().map(|it| it.exit_speed));
        let (burst, end) = (bursts.fold(IVec2::ZERO, IVec2::max), ends.fold(IVec2::ZERO, IVec2::max));
        let jump = tuning.jump_speed + if moving.y { tuning.platform_boost } else { 0 };
        let top_speed = jump.max(lift.map_or(0, |height| tuning.launch_speed(height))).max(push.y).max(end.y);
        let (run, climb) = (tuning.run_speed.max(reach.run_speed), reach.climb_speed.unwrap_or(0));
        let kept = if drift > 0 || burst.x > 0 { tuning.max_takeoff_speed } else { 0 };
        let left_over =
            [run, kept, climb, push.x, end.x, reach.wall_jump.unwrap_or_default().1].into_iter().fold(0, i32::max);
        let falls = [tuning.max_fall, tuning.fast_fall, reach.fastest_fall, climb, burst.y, top_speed];
        let fastest = ivec2(left_over.max(burst.x) + drift + belt, falls.into_iter().fold(0, i32::max)) + push;
        // Where it is known what hurts, a knock is a launch there. Otherwise it may come at any point of any flight.
        let knocks = reach.air_moves.iter().filter(|leap| leap.is_knock_back).map(|leap| leap.exit_speed.x).max();
        let is_placed = |part: &Part| match (part.declared.range, part.declared.aid) {
            (Range::Within(_), _) | (Range::Walks, Aid::Lift(_)) => part.declared.hurts_by_touch,
            _ => false,
        };
        let is_slow = fastest.cmple(tuning.body).all() && !moving.any();
        let knocks_are_launches = knocks.is_some()
            && is_slow
            && !reach.hurts
            && level.parts().iter().all(|it| it.declared.is_harmless || is_placed(it));
        reach.air_moves.retain(|leap| !(leap.is_knock_back && knocks_are_launches));
        let thrown = push.x.max(knocks.unwrap_or(0));
        let mut envelope = Self {
            knocks_are_launches,
            tuning,
            reach,
            max_rise_speed: top_speed,
            max_velocity: fastest,
            run,
            drift,
            belt,
            thrown,
            left_over,
        };
        if envelope.ticks_to_wear_off(left_over.max(burst.x)) > LONGEST_WEAR {
            envelope.run = left_over.max(burst.x);
        }
        envelope
    }

    /// The best way in which a flight can begin, whatever has just happened to the player.
    pub fn best_start(&self) -> TakeOff {
        TakeOff { upward_speed: self.max_rise_speed, may_drift: true, may_be_mid_move: true }
    }

    fn least_gravity(&self) -> i32 {
        self.tuning.gravity.min(self.tuning.fall_gravity).min(self.reach.least_gravity.unwrap_or(i32::MAX)).max(1)
    }

    /// The slowest that he can fall for long.
    pub fn slowest_fall(&self) -> i32 {
        self.tuning.max_fall.min(self.tuning.fast_fall).min(self.reach.slowest_fall.unwrap_or(i32::MAX)).max(1)
    }

    fn ticks_to_wear_off(&self, speed: i32) -> i64 {
        let excess = i64::from((speed - self.run).max(0)) * i64::from(Grip::SUBUNITS);
        let grip = (self.tuning.air_grip.start / 2).min(self.tuning.air_grip.stop);
        excess.checked_div(grip.into()).unwrap_or(excess * LONGEST_WEAR)
    }

    /// What `speed` adds to a run before it has worn off.
    fn wearing_off(&self, speed: i32) -> i64 {
        i64::from((speed - self.run).max(0)) * (self.ticks_to_wear_off(speed) + 3) / 2
    }

    /// How far he can sink and still make a jump.
    pub fn coyote_depth(&self) -> i32 {
        let bursts = self.reach.air_moves.iter().map(|leap| leap.speed.y);
        let speeds =
            [self.tuning.max_fall, self.tuning.fast_fall, self.reach.fastest_fall, self.reach.climb_speed.unwrap_or(0)];
        (self.tuning.coyote as i32 + 1).saturating_mul(bursts.chain(speeds).fold(0, i32::max)).saturating_add(1)
    }

    /// Whether he can go up into another row, after any fall.
    pub fn can_rise_again(&self) -> bool {
        let spare_height = (self.tuning.body.y - 1) % TILE + 1;
        self.reach.air_moves.iter().any(|leap| leap.speed.y > 0 || leap.exit_speed.y > 0)
            || self.reach.max_step_up >= spare_height
    }

    /// The least downward speed that he can have a tick after he had `speed` or more. In a jump he `hangs` at the top.
    pub fn next_speed(&self, speed: i32, hangs: bool) -> i32 {
        let (tuning, floats) = (&self.tuning, self.reach.least_gravity);
        let next = move |speed: i32| {
            let pulls =
                [None, hangs.then_some(true), hangs.then_some(false)].map(|held| tuning.apply_gravity(speed, held));
            pulls.into_iter().chain(floats.map(|gravity| speed + gravity)).fold(self.slowest_fall(), i32::min)
        };
        // Gravity changes with speed, so a slower rise can overtake a faster one. Take the best of all those near.
        (speed..=next(speed)).map(next).min().unwrap_or(self.slowest_fall())
    }

    /// His downward speed in each tick from an upward `speed`, until it is as slow a fall as he can keep up.
    fn speeds(&self, speed: i32, hangs: bool) -> impl Iterator<Item = i64> {
        successors(Some(-speed), move |&speed| Some(self.next_speed(speed, hangs)).filter(|&next| next > speed))
            .map(i64::from)
    }

    /// The least that speed beyond a run wears off by in a tick.
    pub fn wear(&self) -> i32 {
        (self.tuning.air_grip.start / 2).min(self.tuning.air_grip.stop) / Grip::SUBUNITS
    }

    /// The sideways speed that he can have from moving ground, over his own.
    pub fn kept(&self) -> i32 {
        self.drift + self.belt
    }

    /// The most sideways speed that he can keep up after any help.
    pub fn helped_pace(&self) -> i32 {
        self.left_over.max(self.run).max(self.thrown) + self.kept()
    }

    pub fn flight_envelope(
        &self,
        TakeOff { upward_speed: speed, may_drift: drifts, may_be_mid_move: is_midway }: TakeOff,
    ) -> FlightEnvelope {
        let (tuning, leaps) = (&self.tuning, &self.reach.air_moves);
        let mut speeds: Vec<i64> = self.speeds(speed, true).collect();
        let mut extra = self.wearing_off(self.left_over) + if drifts { 2 * i64::from(self.belt) } else { 0 };
        extra += if is_midway { i64::from(self.thrown) * i64::from(tuning.throw_ticks + 2) } else { 0 };
        // He can leave the ground in a leap that is level, or with its speed, and have it back.
        let from_the_ground =
            |it: &AirMove| (i64::from(it.speed.x) * i64::from(it.ticks + 1)).max(self.wearing_off(it.speed.x));
        extra += leaps.iter().map(from_the_ground).max().unwrap_or(0);
        for leap in leaps {
            let count = leap.count + u32::from(is_midway && (leap.ticks > 0 || leap.is_knock_back));
            let row: Vec<i64> = repeat_n(-i64::from(leap.speed.y), leap.ticks as usize)
                .chain(self.speeds(leap.exit_speed.y, leap.ticks == 0))
                .collect();
            speeds.extend(repeat_n(&row, count as usize).flatten());
            // Another leap that cuts it short keeps some of its speed.
            let cut_short = if leaps.len() > 1 { leap.speed.x.min(tuning.max_takeoff_speed) } else { 0 };
            let held = if leap.is_knock_back {
                (leap.exit_speed.x, tuning.throw_ticks + 1)
            } else {
                (leap.speed.x, leap.ticks)
            };
            let gained = i64::from((held.0 - self.run).max(0)) * i64::from(held.1)
                + self.wearing_off(leap.exit_speed.x.max(cut_short));
            extra += i64::from(count) * gained;
        }
        speeds.sort_unstable();
        let depths = speeds.iter().scan(-i64::from(self.reach.max_step_up), |depth, speed| {
            *depth += speed;
            Some(*depth)
        });
        FlightEnvelope {
            depths: depths.collect(),
            rising: speeds.partition_point(|&speed| speed < 0).saturating_sub(1),
            last_speed: speeds[speeds.len() - 1].max(1),
            across: i64::from(self.run + if drifts { self.drift } else { 0 }),
            // A bounce from inside a spring takes a tick longer than one from its top.
            coyote: i64::from(tuning.coyote.max(drifts.into())),
            extra,
        }
    }
}

/// Depths are measured down from where his feet began.
pub struct FlightEnvelope {
    /// After each tick, until he falls as fast as he must.
    depths: Vec<i64>,
    /// The index of the top.
    rising: usize,
    last_speed: i64,
    across: i64,
    coyote: i64,
    extra: i64,
}

impl FlightEnvelope {
    /// The depth of its top.
    pub fn peak_depth(&self) -> i64 {
        self.depths[self.rising]
    }

    /// For how many ticks he can be no deeper than `depth`.
    pub fn max_ticks_above(&self, depth: i64) -> i64 {
        let beyond = (depth - self.depths[self.depths.len() - 1]).max(0) / self.last_speed;
        // He moves across before he moves down, which is worth a tick.
        self.coyote + self.ticks_above(depth) as i64 + beyond + 1
    }

    /// How far sideways he can be before he is deeper than `depth`.
    pub fn max_distance_above(&self, depth: i64) -> i64 {
        self.max_ticks_above(depth) * self.across + self.extra
    }

    /// Below `depth`, the span is at most the first number, plus the second for each row.
    pub fn spread(&self, depth: i64) -> (i64, i64) {
        let next = self.ticks_above(depth);
        let speed = self.depths.get(next).map_or(self.last_speed, |deeper| deeper - self.depths[next.max(1) - 1]);
        (self.max_distance_above(depth) + self.across, self.across * i64::from(TILE) / speed.max(1) + 1)
    }

    fn ticks_above(&self, depth: i64) -> usize {
        self.rising + self.depths[self.rising..].partition_point(|&reached| reached <= depth)
    }
}
