//! The way of a platform or a saw. It goes out along its path at a steady speed, and comes back the same way.

use std::sync::Arc;

use glam::{I64Vec2, IVec2};

use super::lock::Lock;
use crate::engine::{Behaviour, Color, Rect};
use crate::rules::{Area, Cue, Entity, Horizon, Mode, Note, Part, Pen, Placement, Problem, Range, Scene, pixels};

pub const WAITING: Mode = Mode::new("waiting");
/// Of all a level's tracks together, at most so many places are worked out beforehand.
const MOST_PLACES: u32 = 1 << 20;
const START: Cue = Cue::new("start", &[Note::reed(70, 150, 300).loud(22), Note::hiss(2000, 900, 40)]);

#[derive(Clone)]
pub struct Track {
    /// Where it begins.
    pub first: Entity,
    pub range: Area,
    /// What it waits for, besides his feet.
    pub lock: Option<Lock>,
    pub on_touch: bool,
    /// Of its top left corner.
    stops: Vec<IVec2>,
    path: Behaviour<IVec2>,
    /// Where it is at each of its first ages.
    places: Arc<[IVec2]>,
    period: u32,
    head_start: u32,
    /// The furthest that it goes in a tick, along either axis.
    top_speed: i32,
}

impl Track {
    pub fn read(place: &Placement, usual_size: IVec2) -> Result<Self, Problem> {
        let mut offsets = vec![IVec2::ZERO];
        offsets.extend(place.offsets("path")?);
        offsets.extend(place.value("to").map(|_| place.offset("to", [0.0; 2])).transpose()?);
        let period = place.time("period", 4.0, 0.05..=3600.0)?;
        let wait = place.time("wait", 0.0, 0.0..=3600.0)?;
        if 2 * wait + 2 > period {
            return Err(place.problem("wait", "must be less than half its `period`"));
        }
        let head_start = (place.number("phase", 0.0, 0.0..=1.0)? * f64::from(period)) as u32;
        let (lock, on_touch) =
            (place.value("tag").map(|_| Lock::of(place)).transpose()?, place.flag("on_touch", false)?);

        let home = Area::new(place.area().min, place.size("size", usual_size)?);
        let range = offsets.iter().fold(home, |range, &offset| range.union(home.moved(offset)));
        let stops: Vec<IVec2> = offsets.iter().map(|&offset| home.min + offset).collect();
        let path = shuttle(stops.clone(), period, wait);
        let known = period.min(MOST_PLACES / place.things().len().max(1) as u32);
        let places = (0..known).map(|age| path.at(age + head_start)).collect();
        let mode = if lock.is_some() || on_touch { WAITING } else { Mode::IDLE };
        let first = Entity { mode, ..Entity::new(Area::new(path.at(head_start), home.size())) };
        // Each length and each place on the way is rounded, by less than a unit.
        let rounding = stops.len() as i64 + 2;
        let top_speed = leg_lengths(&stops).iter().sum::<i64>() / i64::from(period / 2 - wait) + rounding;
        let top_speed = i32::try_from(top_speed).unwrap_or(i32::MAX);
        Ok(Self { first, range, lock, stops, path, places, period, head_start, top_speed, on_touch })
    }

    /// `part` with all that follows from the track.
    pub fn declare(&self, part: Part) -> Part {
        let period = self.period;
        let horizon = move |it: &Entity| if it.mode == WAITING { Horizon::Until(0) } else { Horizon::Repeats(period) };
        let has_started =
            |before: &Entity, after: &Entity| (before.mode == WAITING && after.mode != WAITING).then_some(START);
        part.range(Range::Within(self.range))
            .top_speed(IVec2::splat(self.top_speed))
            .mode_horizon(horizon)
            .cue(crate::engine::Event::new(has_started))
    }

    #[inline(always)]
    pub fn advance(&self, it: Entity, scene: &Scene) -> Entity {
        if it.mode != WAITING {
            let age = scene.age(it.since) % self.period;
            let position =
                self.places.get(age as usize).copied().unwrap_or_else(|| self.path.at(age + self.head_start));
            return Entity { position, ..it };
        }
        let is_stood_on = scene.guy().grounded && scene.guy().body().rests_on(it.body());
        let may_go = (!self.on_touch || is_stood_on) && self.lock.as_ref().is_none_or(|lock| lock.is_open(scene));
        if may_go { it.begin(Mode::IDLE, scene.now()) } else { it }
    }

    /// Dots along the way of its middle.
    pub fn draw(&self, color: Color, pen: &mut Pen) {
        for ends in self.stops.windows(2) {
            let [from, to] = [ends[0], ends[1]].map(|corner| pixels(corner + self.first.size / 2));
            let dots = (from.distance(to) / 8.0).clamp(1.0, 200.0).round();
            for dot in 0..=dots as u32 {
                pen.fill(Rect::around(from.lerp(to, dot as f32 / dots), [2.0, 2.0].into()), color.faded(0.35));
            }
        }
    }
}

/// Waits, goes through `stops`, waits, and comes back, every `period` ticks.
fn shuttle(stops: Vec<IVec2>, period: u32, wait: u32) -> Behaviour<IVec2> {
    let back = stops.iter().copied().rev().collect();
    let half = period / 2;
    along(stops, half - wait).delay(wait).switch(half, along(back, period - half - wait).delay(wait)).repeat(period)
}

/// Goes through `stops` at a steady speed in `ticks`.
fn along(stops: Vec<IVec2>, ticks: u32) -> Behaviour<IVec2> {
    let lengths = leg_lengths(&stops);
    let total: i64 = lengths.iter().sum();
    // Divided first, so that the longest path can't overflow.
    let (pace, rest) = (total / i64::from(ticks), total % i64::from(ticks));
    Behaviour::new(move |age| {
        let mut gone = pace * i64::from(age) + rest * i64::from(age) / i64::from(ticks);
        for (ends, &length) in stops.windows(2).zip(&lengths) {
            if gone < length {
                return ends[0] + (leg(ends) * gone / length).as_ivec2();
            }
            gone -= length;
        }
        stops[stops.len() - 1]
    })
}

/// The offset from one of two `ends` to the other.
fn leg(ends: &[IVec2]) -> I64Vec2 {
    I64Vec2::from(ends[1] - ends[0])
}

fn leg_lengths(stops: &[IVec2]) -> Vec<i64> {
    stops.windows(2).map(|ends| leg(ends).length_squared().isqrt()).collect()
}
