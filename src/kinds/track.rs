//! The track that a platform or a saw follows. It goes out along its path at a steady speed, and comes back the same way.

use std::sync::Arc;

use glam::{I64Vec2, IVec2};

use super::tag::Tag;
use crate::engine::{Behaviour, Color, Event, Rect};
use crate::rules::{Area, Cue, Entity, Horizon, Mode, Note, Part, Pen, Placement, Problem, Range, Scene, pixels};

/// The mode of an entity that has not started along its track. Once it has, its mode is [`Mode::IDLE`].
pub const WAITING: Mode = Mode::new("waiting");
/// The most positions that are worked out in advance, for all of a level's tracks together.
const MAX_CACHED_POSITIONS: u32 = 1 << 20;
const START: Cue = Cue::new("start", &[Note::reed(70, 150, 300).loud(22), Note::hiss(2000, 900, 40)]);

/// What is wrong with a parameter of a platform or a saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrackError {
    /// The rests at both ends would use up the whole period, and leave no time to move.
    WaitTooLong,
}

/// The path and the timing of one platform or saw.
#[derive(Clone)]
pub struct Track {
    /// The entity as the level begins.
    pub first_entity: Entity,
    /// A box that contains the entity at every point of the track.
    pub range: Area,
    /// The tag that must be triggered before it starts.
    pub start_tag: Option<Tag>,
    /// Whether the player must stand on it before it starts.
    pub starts_on_touch: bool,
    /// The points that the entity's top left corner passes on the way out.
    waypoints: Vec<IVec2>,
    /// The position of that corner at each tick of a round trip.
    path: Behaviour<IVec2>,
    /// The position at each age, for as many ages as there is room to cache.
    cached_positions: Arc<[IVec2]>,
    /// Ticks in one round trip.
    period: u32,
    /// How many ticks into its round trip it starts.
    head_start: u32,
    /// The furthest that it goes in a tick, along either axis.
    top_speed: i32,
}

impl Track {
    /// Reads a track from the parameters of a platform or a saw. The entity has `default_size` unless `size` is given.
    pub fn read(place: &Placement, default_size: IVec2) -> Result<Self, Problem> {
        let mut offsets = vec![IVec2::ZERO];
        offsets.extend(place.offsets("path")?);
        if let Some(end) = place.optional_offset("to")? {
            offsets.push(end);
        }
        let period = place.time("period", 4.0, 0.05..=3600.0)?;
        let wait = place.time("wait", 0.0, 0.0..=3600.0)?;
        // The way out and the way back each need at least one tick.
        if 2 * wait + 2 > period {
            return Err(place.reject("wait", TrackError::WaitTooLong));
        }
        let head_start = (place.number("phase", 0.0, 0.0..=1.0)? * f64::from(period)) as u32;
        let start_tag = Tag::read_optional(place)?;
        let starts_on_touch = place.flag("on_touch", false)?;
        let home = Area::new(place.area().min, place.size("size", default_size)?);

        let range = offsets.iter().fold(home, |range, &offset| range.union(home.moved(offset)));
        let waypoints: Vec<IVec2> = offsets.iter().map(|&offset| home.min + offset).collect();
        let path = round_trip(waypoints.clone(), period, wait);
        // Every thing in the level could have a track, so each gets an equal share of the cache.
        let cached_count = period.min(MAX_CACHED_POSITIONS / place.things().len().max(1) as u32);
        let mode = if start_tag.is_some() || starts_on_touch { WAITING } else { Mode::IDLE };
        Ok(Self {
            first_entity: Entity { mode, ..Entity::new(Area::new(path.at(head_start), home.size())) },
            range,
            start_tag,
            starts_on_touch,
            cached_positions: (0..cached_count).map(|age| path.at(age + head_start)).collect(),
            top_speed: speed_limit(&waypoints, period / 2 - wait),
            waypoints,
            path,
            period,
            head_start,
        })
    }

    /// Adds to `part`, the description of a platform or a saw, what is true of anything on this track. For the level
    /// checker, that is the box that it stays in, its top speed, and how often its motion repeats. It also adds the
    /// sound that it makes when it stops waiting.
    pub fn declare(&self, part: Part) -> Part {
        let period = self.period;
        let horizon =
            move |entity: &Entity| if entity.mode == WAITING { Horizon::Until(0) } else { Horizon::Repeats(period) };
        let start_cue =
            |before: &Entity, after: &Entity| (before.mode == WAITING && after.mode != WAITING).then_some(START);
        part.range(Range::Within(self.range))
            .top_speed(IVec2::splat(self.top_speed))
            .mode_horizon(horizon)
            .cue(Event::new(start_cue))
    }

    /// Moves `entity` to its place on the track for this tick. If it is still waiting, this only checks whether it may start.
    #[inline(always)]
    pub fn advance(&self, entity: Entity, scene: &Scene) -> Entity {
        if entity.mode == WAITING {
            return if self.may_start(&entity, scene) { entity.begin(Mode::IDLE, scene.now()) } else { entity };
        }
        let age = scene.age(entity.since) % self.period;
        let position = match self.cached_positions.get(age as usize) {
            Some(&position) => position,
            None => self.path.at(age + self.head_start),
        };
        Entity { position, ..entity }
    }

    /// Returns whether everything that `entity` waits for has happened: the player stands on it, or its tag is triggered,
    /// or both if it waits for both.
    fn may_start(&self, entity: &Entity, scene: &Scene) -> bool {
        let guy = scene.guy();
        let is_stood_on = guy.grounded && guy.body().rests_on(entity.body());
        if self.starts_on_touch && !is_stood_on {
            return false;
        }
        self.start_tag.as_ref().is_none_or(|tag| tag.is_triggered(scene))
    }

    /// Draws a dotted line along the path that the entity's centre follows.
    pub fn draw(&self, color: Color, pen: &mut Pen) {
        const PIXELS_BETWEEN_DOTS: f32 = 8.0;
        let corner_to_centre = self.first_entity.size / 2;
        for &[from, to] in self.waypoints.array_windows() {
            let from = pixels(from + corner_to_centre);
            let to = pixels(to + corner_to_centre);
            let gaps = (from.distance(to) / PIXELS_BETWEEN_DOTS).clamp(1.0, 200.0).round();
            for dot in 0..=gaps as u32 {
                pen.fill(Rect::around(from.lerp(to, dot as f32 / gaps), [2.0, 2.0].into()), color.faded(0.35));
            }
        }
    }
}

/// Returns a position that repeats every `period` ticks. It rests for `wait` ticks, travels through `waypoints`, rests
/// again, and travels back.
fn round_trip(waypoints: Vec<IVec2>, period: u32, wait: u32) -> Behaviour<IVec2> {
    let reversed = waypoints.iter().copied().rev().collect();
    let half = period / 2;
    let way_out = one_way_trip(waypoints, half - wait).delay(wait);
    let way_back = one_way_trip(reversed, period - half - wait).delay(wait);
    way_out.switch(half, way_back).repeat(period)
}

/// Returns a position that travels through `waypoints` at a steady speed, reaches the last after `ticks`, and stays there.
fn one_way_trip(waypoints: Vec<IVec2>, ticks: u32) -> Behaviour<IVec2> {
    let lengths = segment_lengths(&waypoints);
    let total_length: i64 = lengths.iter().sum();
    // The distance travelled is `total_length * age / ticks`. Dividing first keeps the longest path from overflowing.
    let whole_speed = total_length / i64::from(ticks);
    let remainder = total_length % i64::from(ticks);
    Behaviour::new(move |age| {
        let mut distance = whole_speed * i64::from(age) + remainder * i64::from(age) / i64::from(ticks);
        for (&[from, to], &length) in waypoints.array_windows().zip(&lengths) {
            if distance < length {
                return from + (I64Vec2::from(to - from) * distance / length).as_ivec2();
            }
            distance -= length;
        }
        waypoints[waypoints.len() - 1]
    })
}

/// Returns an upper limit on the distance moved in one tick by something that travels through `waypoints` in `ticks`.
fn speed_limit(waypoints: &[IVec2], ticks: u32) -> i32 {
    let total_length: i64 = segment_lengths(waypoints).iter().sum();
    // Each segment's length is rounded by less than a unit, and so is the position at each end of a tick.
    let rounding_error = waypoints.len() as i64 + 2;
    i32::try_from(total_length / i64::from(ticks) + rounding_error).unwrap_or(i32::MAX)
}

/// Returns the distance from each of `waypoints` to the next, rounded down.
fn segment_lengths(waypoints: &[IVec2]) -> Vec<i64> {
    waypoints.array_windows().map(|&[from, to]| I64Vec2::from(to - from).length_squared().isqrt()).collect()
}
