//! Upper bounds on how high and how far one flight can take the player. Every number here errs in the player's favour.
//!
//! A *flight* lasts from one footing to the next. In it the player may jump as late as the last tick of coyote time,
//! and may then make each *air move* that their abilities declare, such as an air jump or a dash.
//!
//! # How a flight is bounded
//!
//! 1. The jump and each air move give a sequence of vertical speeds, one for each tick, under the least gravity that
//!    any buttons allow.
//! 2. The player can order those moves as they like, and cut any of them short. But after n ticks they can be no higher
//!    than the n most upward speeds from all the sequences would take them.
//! 3. So all the speeds are sorted into one sequence, and its running total is the least depth at each tick.
//! 4. That gives the most ticks for which the player can stay above any depth. The sideways bound is those ticks at
//!    full speed, plus all the distance that dashes and throws can add.
//!
//! Speeds are in units per tick. Depths and vertical speeds are positive downward, unless a name says upward or rise.

use std::iter::{repeat_n, successors};

use glam::{BVec2, IVec2, ivec2};
use rustc_hash::FxHashSet;

use crate::check::declared::{moving_axes, moving_solids, pushable_solids};
use crate::rules::{Aid, AirMove, Grip, Guy, Id, Level, Part, Power, Range, Reach, TILE, Tuning};

/// If a flight can last more ticks than this before it reaches its final falling speed, nothing is proved.
const MAX_FLIGHT_TICKS: i64 = 200_000;
/// Speed beyond a run that takes more ticks than this to wear off is assumed never to wear off.
const MAX_SLOWDOWN_TICKS: i64 = 120;

/// How a flight begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TakeOff {
    pub upward_speed: i32,
    /// Whether the player may have sideways speed from moving ground, or may begin a little way off the spot.
    pub may_drift: bool,
    /// Whether the player may be in the middle of an air move, or may have just been thrown.
    pub may_be_mid_move: bool,
}

impl TakeOff {
    /// Returns a take-off at `upward_speed` from still ground, with no speed left over from anything else.
    pub fn plain(upward_speed: i32) -> Self {
        Self { upward_speed, may_drift: false, may_be_mid_move: false }
    }
}

/// Upper bounds on the player's movement that hold throughout a level, for one set of powers.
pub struct MovementLimits {
    pub tuning: Tuning,
    /// What all the player's abilities declare, taken together.
    pub reach: Reach,
    /// The fastest that the player can rise, other than during a dash.
    pub max_rise_speed: i32,
    /// The player's greatest velocity along each axis, with that of a belt or a push added. `SpeedLimit` gives how far
    /// they can really move in a tick.
    pub max_velocity: IVec2,
    /// Whether a knock-back is treated as a take-off point at each thing that hurts. If not, it is treated as an air
    /// move that may come at any point of any flight.
    pub knock_backs_are_take_offs: bool,
    /// The fastest sideways speed that the player can keep up.
    pub run_speed: i32,
    /// The most sideways speed that the player can keep from moving ground after leaving it.
    drift_speed: i32,
    /// The speed of the fastest conveyor belt.
    pub belt_speed: i32,
    /// The sideways speed of the fastest push or knock-back.
    thrown_speed: i32,
    /// The most sideways speed that the player may have as a flight begins.
    pub take_off_run_speed: i32,
}

/// The most that a level's entities and materials can do to move the player.
struct LevelForces {
    /// The height of the highest bounce, if anything bounces.
    highest_bounce: Option<i32>,
    fastest_push: IVec2,
    /// Whether any solid moves along x, and whether any moves along y.
    solids_move: BVec2,
    belt_speed: i32,
}

impl LevelForces {
    /// Collects the strongest bounce, push and belt in `level`, and the axes along which its solids move. The
    /// `shut_doors` never move.
    fn of(level: &Level, shut_doors: &FxHashSet<Id>) -> Self {
        let mut highest_bounce = None;
        let mut fastest_push = IVec2::ZERO;
        for part in level.parts() {
            match part.declared.aid {
                Aid::Lift(height) => highest_bounce = highest_bounce.max(Some(height)),
                Aid::Push(velocity) => fastest_push = fastest_push.max(velocity.abs()),
                _ => {}
            }
        }
        let mut solids_move = BVec2::FALSE;
        for (part, range) in moving_solids(level) {
            if !shut_doors.contains(&part.entity.id) {
                solids_move |= moving_axes(part, range);
            }
        }
        // A crate slides down a steep slope by itself, and passes its speed on to a player who jumps off it.
        solids_move.x |= level.terrain().has_steep_shapes() && pushable_solids(level).next().is_some();
        Self {
            highest_bounce,
            fastest_push: fastest_push.min(Guy::MAX_PUSH),
            solids_move,
            belt_speed: level.materials().iter().map(|material| material.conveyor_speed.abs()).max().unwrap_or(0),
        }
    }
}

impl MovementLimits {
    /// Works out upper bounds on the player's movement, for use in a proof. `power` is what the player has gained from
    /// pickups, and the `shut_doors` never move.
    ///
    /// It fails with the name of an ability that declares no limit to where it goes. It fails with `tuning` if one
    /// flight through the air could last too many ticks to work out.
    pub fn new(level: &Level, power: Power, shut_doors: &FxHashSet<Id>) -> Result<Self, &'static str> {
        let moveset = level.moveset_with(power);
        if let Some((ability, _)) = moveset.declared_reaches(level.abilities()).find(|(_, reach)| reach.is_anywhere) {
            return Err(ability.name);
        }
        let limits = Self::from_declarations(level, power, shut_doors);
        let gravity = limits.least_gravity();
        let mut flight_ticks = i64::from(limits.max_rise_speed / gravity);
        for air_move in &limits.reach.air_moves {
            let ticks_each = i64::from(air_move.ticks) + i64::from((air_move.exit_speed.y + TILE) / gravity);
            flight_ticks += i64::from(air_move.count + 1) * ticks_each;
        }
        if flight_ticks > MAX_FLIGHT_TICKS { Err("tuning") } else { Ok(limits) }
    }

    /// Works out the limits for a player who has `power`, ignoring any ability that declares no limit. The result is
    /// good enough for an estimate, but not for a proof.
    pub fn as_far_as_declared(level: &Level, power: Power) -> Self {
        Self::from_declarations(level, power, &FxHashSet::default())
    }

    /// Works out upper bounds on the player's speeds, from the tuning, from what each ability declares that it can do,
    /// and from the level's springs, belts and moving solids. `power` is what the player has gained from pickups, and
    /// the `shut_doors` never move. Each bound is the greatest of all the speeds that could contribute to it.
    fn from_declarations(level: &Level, power: Power, shut_doors: &FxHashSet<Id>) -> Self {
        let moveset = level.moveset_with(power);
        let mut reach = Reach::nothing();
        let mut spares_jumps = moveset.tuning.jump_speed == level.tuning().jump_speed;
        for (_, declared) in moveset.declared_reaches(level.abilities()) {
            reach = reach.union(&declared);
            spares_jumps &= declared.spares_jumps;
        }
        reach.spares_jumps = spares_jumps;
        let tuning = moveset.tuning;
        let LevelForces { highest_bounce, fastest_push, solids_move, belt_speed } = LevelForces::of(level, shut_doors);

        let dash_speed = reach.air_moves.iter().map(|air_move| air_move.speed).fold(IVec2::ZERO, IVec2::max);
        let exit_speed = reach.air_moves.iter().map(|air_move| air_move.exit_speed).fold(IVec2::ZERO, IVec2::max);
        let climb_speed = reach.climb_speed.unwrap_or(0);

        let jump_speed = tuning.jump_speed + if solids_move.y { tuning.platform_boost } else { 0 };
        let bounce_speed = highest_bounce.map_or(0, |height| tuning.launch_speed(height));
        let max_rise_speed = jump_speed.max(bounce_speed).max(fastest_push.y).max(exit_speed.y);

        let run_speed = tuning.run_speed.max(reach.run_speed);
        let drift_speed = if solids_move.x { tuning.platform_boost } else { belt_speed.min(tuning.platform_boost) };
        let carried_over = if drift_speed > 0 || dash_speed.x > 0 { tuning.max_takeoff_speed } else { 0 };
        let wall_jump_speed = reach.wall_jump.map_or(0, |(_, speed)| speed);
        let take_off_run_speed =
            greatest([run_speed, carried_over, climb_speed, fastest_push.x, exit_speed.x, wall_jump_speed]);
        let max_own_speed = take_off_run_speed.max(dash_speed.x);

        let max_vertical_speed = greatest([
            tuning.max_fall,
            tuning.fast_fall,
            reach.fastest_fall,
            climb_speed,
            dash_speed.y,
            max_rise_speed,
        ]);
        let max_velocity = ivec2(max_own_speed + drift_speed + belt_speed, max_vertical_speed) + fastest_push;

        let knock_backs = reach.air_moves.iter().filter(|air_move| air_move.is_knock_back);
        let knock_back_speed = knock_backs.map(|air_move| air_move.exit_speed.x).max();
        // A player who is this slow is still touching a thing when its hurt arrives, a tick later.
        let is_hurt_in_place = max_velocity.cmple(tuning.body).all() && !solids_move.any();
        let knock_backs_are_take_offs = knock_back_speed.is_some()
            && is_hurt_in_place
            && !reach.hurts
            && level.parts().iter().all(hurts_only_in_known_places);
        if knock_backs_are_take_offs {
            reach.air_moves.retain(|air_move| !air_move.is_knock_back);
        }

        let mut limits = Self {
            tuning,
            reach,
            max_rise_speed,
            max_velocity,
            knock_backs_are_take_offs,
            run_speed,
            drift_speed,
            belt_speed,
            thrown_speed: fastest_push.x.max(knock_back_speed.unwrap_or(0)),
            take_off_run_speed,
        };
        // Extra speed that takes very long to wear off is treated as a speed that the player can keep up.
        if limits.ticks_to_slow_to_a_run(max_own_speed) > MAX_SLOWDOWN_TICKS {
            limits.run_speed = max_own_speed;
        }
        limits
    }

    /// Returns the best way in which a flight can begin anywhere in the level, whatever has just happened to the
    /// player.
    pub fn best_take_off(&self) -> TakeOff {
        TakeOff { upward_speed: self.max_rise_speed, may_drift: true, may_be_mid_move: true }
    }

    /// Returns the weakest gravity that the player can ever feel, which is at least 1.
    fn least_gravity(&self) -> i32 {
        let from_abilities = self.reach.least_gravity.unwrap_or(i32::MAX);
        self.tuning.gravity.min(self.tuning.fall_gravity).min(from_abilities).max(1)
    }

    /// Returns the lowest speed at which a long fall can level off, in 1/256 pixel per tick. An ability such as a glide
    /// may make it lower than the tuning's. It is at least 1.
    pub fn slowest_fall(&self) -> i32 {
        let from_abilities = self.reach.slowest_fall.unwrap_or(i32::MAX);
        self.tuning.max_fall.min(self.tuning.fast_fall).min(from_abilities).max(1)
    }

    /// Returns how far from a wall the player can be and still jump off it, or 0 if they have no wall jump.
    pub fn wall_jump_distance(&self) -> i32 {
        self.reach.wall_jump.map_or(0, |(distance, _)| distance)
    }

    /// Returns the least that the player slows down in one tick in the air, while they are faster than a run. It is in
    /// [`Grip::SUBUNITS`], which are 256 times finer than the unit of speed.
    fn least_air_friction(&self) -> i32 {
        (self.tuning.air_grip.start / 2).min(self.tuning.air_grip.stop)
    }

    /// Returns the least that the player slows down in one tick in the air, while they are faster than a run. It is
    /// rounded down to whole units of speed (1/256 pixel per tick).
    pub fn slowdown_per_tick(&self) -> i32 {
        self.least_air_friction() / Grip::SUBUNITS
    }

    /// Returns how many ticks the sideways `speed` can take to drop to running speed in the air. With no air friction
    /// it never drops, and the result is more than [`MAX_SLOWDOWN_TICKS`].
    fn ticks_to_slow_to_a_run(&self, speed: i32) -> i64 {
        let excess = i64::from((speed - self.run_speed).max(0)) * i64::from(Grip::SUBUNITS);
        excess.checked_div(self.least_air_friction().into()).unwrap_or(excess * MAX_SLOWDOWN_TICKS)
    }

    /// Returns how much further a player who starts at the sideways `speed` goes than one who only runs. The extra
    /// speed drops steadily to nothing, so the distance is the area of a triangle. Three ticks are added to allow for
    /// rounding.
    fn distance_gained_while_slowing(&self, speed: i32) -> i64 {
        let excess = i64::from((speed - self.run_speed).max(0));
        excess * (self.ticks_to_slow_to_a_run(speed) + 3) / 2
    }

    /// Returns the furthest that the player can fall from a ledge and still jump, in 1/256 pixel. A jump still works
    /// for a few ticks after they leave the ground (coyote time), and this assumes their fastest fall for all of those.
    pub fn coyote_depth(&self) -> i32 {
        let climb_speed = self.reach.climb_speed.unwrap_or(0);
        let mut fastest = greatest([self.tuning.max_fall, self.tuning.fast_fall, self.reach.fastest_fall, climb_speed]);
        for air_move in &self.reach.air_moves {
            fastest = fastest.max(air_move.speed.y);
        }
        (self.tuning.coyote as i32 + 1).saturating_mul(fastest).saturating_add(1)
    }

    /// Returns whether the player has an air move that goes upward, such as an air jump.
    pub fn has_rising_air_move(&self) -> bool {
        self.reach.air_moves.iter().any(rises)
    }

    /// Returns how many separate times the player can rise between two landings. The jump is one, and so is each use of
    /// an upward air move, such as an air jump. Each sort of upward move counts once more, because it may already be
    /// under way as the player leaves the ground.
    pub fn max_rises_per_flight(&self) -> i64 {
        let rising_moves = self.reach.air_moves.iter().filter(|air_move| rises(air_move));
        1 + rising_moves.map(|air_move| i64::from(air_move.count) + 1).sum::<i64>()
    }

    /// Returns whether the player can get back up into a higher row however far they have fallen, by an air move or by
    /// being lifted on to a ledge.
    pub fn can_rise_again(&self) -> bool {
        let height_in_top_row = (self.tuning.body.y - 1) % TILE + 1;
        self.has_rising_air_move() || self.reach.max_step_up >= height_in_top_row
    }

    /// Applies one tick of the weakest gravity that any buttons or abilities allow. Given that the player's downward
    /// speed is `speed` or more, it returns the least that it can be a tick later. A rise is a negative speed.
    ///
    /// `may_hang` says whether the player is in a jump, where gravity may be weaker near the top.
    pub fn least_next_speed(&self, speed: i32, may_hang: bool) -> i32 {
        let after_one_tick = |speed: i32| {
            let mut least = self.slowest_fall().min(self.tuning.apply_gravity(speed, None));
            if may_hang {
                for holds_jump in [true, false] {
                    least = least.min(self.tuning.apply_gravity(speed, Some(holds_jump)));
                }
            }
            if let Some(gravity) = self.reach.least_gravity {
                least = least.min(speed + gravity);
            }
            least
        };
        // Gravity changes with speed, so a slower rise can overtake a faster one. Take the best of all nearby speeds.
        (speed..=after_one_tick(speed)).map(after_one_tick).min().unwrap_or(self.slowest_fall())
    }

    /// Returns the player's least downward speed in each tick after they leave at `upward_speed`, until the fall stops
    /// getting faster. `may_hang` says whether this is a jump, where gravity may be weaker near the top.
    fn vertical_speeds(&self, upward_speed: i32, may_hang: bool) -> impl Iterator<Item = i64> {
        let next_speed = move |&speed: &i32| {
            let next = self.least_next_speed(speed, may_hang);
            (next > speed).then_some(next)
        };
        successors(Some(-upward_speed), next_speed).map(i64::from)
    }

    /// Returns the most sideways speed that moving ground and belts can add to the player's own.
    pub fn max_inherited_speed(&self) -> i32 {
        self.drift_speed + self.belt_speed
    }

    /// Returns the most sideways speed that the player can have after any help from the level, such as a throw or a
    /// belt.
    pub fn max_assisted_speed(&self) -> i32 {
        self.take_off_run_speed.max(self.run_speed).max(self.thrown_speed) + self.max_inherited_speed()
    }

    /// Returns a bound on how high and how far the player can get before they next land, if they leave the ground as
    /// `take_off` says. It assumes open air, and the best use of every air move, such as an air jump or a dash.
    ///
    /// The vertical speeds in each tick of the jump and of every air move are sorted, most upward first. No order of
    /// those moves can keep the player higher at any tick than the running total of that sorted list.
    pub fn flight_envelope(&self, take_off: TakeOff) -> FlightEnvelope {
        let mut speeds: Vec<i64> = self.vertical_speeds(take_off.upward_speed, true).collect();
        let mut extra_distance = self.distance_gained_at_take_off(take_off);
        for air_move in &self.reach.air_moves {
            // A move that is already under way at take-off comes on top of those that the footing gives back.
            let may_be_under_way = take_off.may_be_mid_move && (air_move.ticks > 0 || air_move.is_knock_back);
            let count = air_move.count + u32::from(may_be_under_way);
            let is_air_jump = air_move.ticks == 0;
            let speeds_of_move: Vec<i64> = repeat_n(-i64::from(air_move.speed.y), air_move.ticks as usize)
                .chain(self.vertical_speeds(air_move.exit_speed.y, is_air_jump))
                .collect();
            for _ in 0..count {
                speeds.extend(&speeds_of_move);
            }
            extra_distance += i64::from(count) * self.distance_gained_by(air_move);
        }
        speeds.sort_unstable();

        let mut depths = Vec::with_capacity(speeds.len());
        let mut depth = -i64::from(self.reach.max_step_up);
        for speed in &speeds {
            depth += speed;
            depths.push(depth);
        }
        let drift_speed = if take_off.may_drift { self.drift_speed } else { 0 };
        FlightEnvelope {
            depths,
            peak_index: speeds.partition_point(|&speed| speed < 0).saturating_sub(1),
            final_fall_speed: speeds[speeds.len() - 1].max(1),
            sideways_speed: i64::from(self.run_speed + drift_speed),
            // A bounce from inside a spring takes a tick longer than one from its top, so allow at least one tick.
            coyote_ticks: i64::from(self.tuning.coyote.max(take_off.may_drift.into())),
            extra_distance,
        }
    }

    /// Returns how much further than a run the player can go because of speed that they already have at `take_off`.
    fn distance_gained_at_take_off(&self, take_off: TakeOff) -> i64 {
        let mut distance = self.distance_gained_while_slowing(self.take_off_run_speed);
        if take_off.may_drift {
            distance += 2 * i64::from(self.belt_speed);
        }
        if take_off.may_be_mid_move {
            distance += i64::from(self.thrown_speed) * i64::from(self.tuning.throw_ticks + 2);
        }
        // The player can dash off a ledge, or leave it with a dash's speed, and still have that dash to use in the air.
        let gained_by_ground_dash = |air_move: &AirMove| {
            let whole_dash = i64::from(air_move.speed.x) * i64::from(air_move.ticks + 1);
            whole_dash.max(self.distance_gained_while_slowing(air_move.speed.x))
        };
        distance + self.reach.air_moves.iter().map(gained_by_ground_dash).max().unwrap_or(0)
    }

    /// Returns how much further than a run one use of `air_move` can take the player: during the move, and while its
    /// speed wears off afterwards.
    fn distance_gained_by(&self, air_move: &AirMove) -> i64 {
        let speed = if air_move.is_knock_back { air_move.exit_speed.x } else { air_move.speed.x };
        let ticks = if air_move.is_knock_back { self.tuning.throw_ticks + 1 } else { air_move.ticks };
        let during_move = i64::from((speed - self.run_speed).max(0)) * i64::from(ticks);
        // Another air move that interrupts this one keeps some of its speed.
        let may_be_interrupted = self.reach.air_moves.len() > 1;
        let kept_speed = if may_be_interrupted { air_move.speed.x.min(self.tuning.max_takeoff_speed) } else { 0 };
        during_move + self.distance_gained_while_slowing(air_move.exit_speed.x.max(kept_speed))
    }
}

/// Returns whether `air_move` can take the player upward, during it or after it.
pub fn rises(air_move: &AirMove) -> bool {
    air_move.speed.y > 0 || air_move.exit_speed.y > 0
}

/// Returns whether the proof can tell every place where the entity of `part` may hurt the player, and so knock them
/// back. It can if the entity is harmless. It also can if the entity hurts only by touch, and either stays in a
/// declared box or is a walker that bounces the player, whose path the proof works out.
fn hurts_only_in_known_places(part: &Part) -> bool {
    let declared = &part.declared;
    let has_known_range =
        matches!((declared.range, declared.aid), (Range::Within(_), _) | (Range::Walks, Aid::Lift(_)));
    declared.is_harmless || (has_known_range && declared.hurts_by_touch)
}

/// Returns the greatest of `speeds`, and at least 0.
fn greatest<const N: usize>(speeds: [i32; N]) -> i32 {
    speeds.into_iter().fold(0, i32::max)
}

/// An upper bound on one flight, in open air. A *depth* is measured down from where the player's feet were at take-off,
/// so it is negative above that point.
pub struct FlightEnvelope {
    /// The least depth after each tick, until the fall reaches its final speed.
    depths: Vec<i64>,
    /// The index in `depths` of the top of the flight.
    peak_index: usize,
    final_fall_speed: i64,
    sideways_speed: i64,
    /// For how many ticks the player can go on before the jump begins.
    coyote_ticks: i64,
    /// The sideways distance that dashes, throws and left-over speed can add.
    extra_distance: i64,
}

/// A linear bound on a fall: it is at most `distance` to the side, plus `growth_per_row` for each further row that it
/// falls.
pub struct FallSpread {
    pub distance: i64,
    pub growth_per_row: i64,
}

impl FlightEnvelope {
    /// Returns the depth of the top of the flight, which is negative if the flight rises.
    pub fn peak_depth(&self) -> i64 {
        self.depths[self.peak_index]
    }

    /// Returns the most ticks for which the player can stay at or above `depth`, which is measured down from the
    /// take-off point.
    pub fn max_ticks_above(&self, depth: i64) -> i64 {
        let last_listed_depth = self.depths[self.depths.len() - 1];
        let ticks_at_final_speed = (depth - last_listed_depth).max(0) / self.final_fall_speed;
        // In each tick the player moves across before they move down, which is worth one more tick.
        self.coyote_ticks + self.first_index_below(depth) as i64 + ticks_at_final_speed + 1
    }

    /// Returns the furthest that the player can get sideways before they are more than `depth` below the take-off
    /// point. Both lengths are in 1/256 pixel.
    pub fn max_distance_above(&self, depth: i64) -> i64 {
        self.max_ticks_above(depth) * self.sideways_speed + self.extra_distance
    }

    /// Returns how far sideways the player can be once they fall past `depth`, which is measured down from the take-off
    /// point. The bound is a distance at that depth, plus a fixed amount for each further row. The fall only gets
    /// faster, so its speed at `depth` gives the most ticks that any later row can take.
    pub fn spread_below(&self, depth: i64) -> FallSpread {
        let index = self.first_index_below(depth);
        let fall_speed = match self.depths.get(index) {
            Some(next_depth) => next_depth - self.depths[index.saturating_sub(1)],
            None => self.final_fall_speed,
        };
        FallSpread {
            distance: self.max_distance_above(depth) + self.sideways_speed,
            growth_per_row: self.sideways_speed * i64::from(TILE) / fall_speed.max(1) + 1,
        }
    }

    /// Returns the tick of the flight, as an index into `depths`, in which the falling player first gets below `depth`.
    /// It is the length of the list if they never do within it.
    fn first_index_below(&self, depth: i64) -> usize {
        self.peak_index + self.depths[self.peak_index..].partition_point(|&reached| reached <= depth)
    }
}
