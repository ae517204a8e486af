//! What the guy meets, at any speed.
//!
//! While he moves no further in a tick than his own size, his body in one tick joins up with that in the next, and
//! nothing can lie between. When he is faster he leaves a *trail*, the boxes that he swept, and that touches too.

use glam::{I64Vec2, IVec2};

use crate::rules::scene::physics::gaps;
use crate::rules::{Area, Axis, Entity, GameState, MovePath, Scene};

impl GameState {
    /// Whether the guy is in play and overlaps `area`, or has just passed through it, even on the way to his death.
    #[inline(always)]
    pub fn guy_touches(&self, area: Area) -> bool {
        let guy = self.guy();
        guy.body().overlaps(area) && guy.is_playing() || !self.trail.is_empty() && self.guy_has_passed(area)
    }

    #[cold]
    fn guy_has_passed(&self, area: Area) -> bool {
        // What he overlapped before the move has been met already.
        self.trail.iter().any(|leg| leg.overlaps(area)) && !self.guy().body().moved(-self.guy().moved).overlaps(area)
    }

    /// A box round all that [`guy_touches`](Self::guy_touches).
    #[inline]
    pub(crate) fn guy_swept_area(&self) -> Area {
        self.trail.iter().copied().fold(self.guy().body(), Area::union)
    }
}

impl Scene<'_> {
    /// Whether the guy is in play and overlaps `area`, or has just passed through it.
    #[inline]
    pub fn guy_touches(&self, area: Area) -> bool {
        self.before.guy_touches(area)
    }

    /// [`guy_touches`](Self::guy_touches) for an entity that moves in straight lines, however fast the two have passed
    /// each other.
    #[inline(always)]
    pub fn guy_meets(&self, entity: &Entity) -> bool {
        // Nearly all are far off to one side.
        let guy = self.guy();
        let reach = |it: &Entity| u64::from(it.size.x.unsigned_abs()) + u64::from(it.moved.x.unsigned_abs());
        let is_far = u64::from(entity.position.x.abs_diff(guy.position.x)) > reach(entity) + reach(guy);
        (!is_far || !self.before.trail.is_empty()) && self.guy_meets_near(entity)
    }

    fn guy_meets_near(&self, entity: &Entity) -> bool {
        let guy = self.guy();
        let closing = entity.moved - guy.moved;
        let could_skip = closing.abs().cmpge(entity.size + guy.size).any();
        let crossed = || guy.is_playing() && crosses(entity.body().moved(-closing), closing, guy.body());
        self.guy_touches(entity.body()) || could_skip && crossed()
    }

    /// Whether he left a trail in the last tick.
    pub(crate) fn guy_left_a_trail(&self) -> bool {
        !self.before.trail.is_empty()
    }

    /// As much of `distance` along `axis` as `body` goes before its front would come out of a part that catches the guy.
    #[inline(never)]
    pub(crate) fn distance_until_caught(&self, body: Area, axis: Axis, mut distance: i32) -> i32 {
        self.level.sleeper_index.visit(body.union(body.along(axis, distance)), |id| {
            let catcher = self.entity(id).body();
            if self.level.part(id).catches && catcher.overlaps_along(axis.other(), body) {
                let (ahead, behind) = gaps(body, catcher, axis);
                let depth = axis.of(catcher.size());
                if ahead >= 0 {
                    distance = distance.min(ahead + depth);
                } else if behind <= 0 {
                    distance = distance.max(behind - depth);
                }
            }
        });
        distance
    }

    /// Ends the guy's move along `path`. If he met spikes or the pit on the way, it gives the place.
    #[inline]
    pub(crate) fn trace_guy_path(&mut self, path: &MovePath, size: IVec2) -> Option<IVec2> {
        let (terrain, end) = (self.terrain(), path.end);
        if path.is_longer_than(size) {
            for (from, to) in path.legs().take_while(|(from, _)| from.y < terrain.bounds().max.y) {
                let swept = |to: IVec2| Area::new(from, size).union(Area::new(to, size));
                if !terrain.has_spikes(swept(to)) {
                    self.trail.push(swept(to));
                    continue;
                }
                let (way, mut safe) = ((to - from).signum(), from);
                let next = |place: IVec2| (place + way * size).clamp(from.min(to), from.max(to));
                while next(safe) != to && !terrain.has_spikes(Area::new(next(safe), size)) {
                    safe = next(safe);
                }
                self.trail.push(swept(safe));
                return Some(next(safe));
            }
        }
        // A platform can take him below the level and a jump bring him back, within one tick.
        let is_near_the_pit = end.y + path.length.y >= terrain.bounds().max.y;
        let in_the_pit = || path.corners().find(|corner| corner.y >= terrain.bounds().max.y);
        if terrain.kills(Area::new(end, size)) { Some(end) } else { is_near_the_pit.then(in_the_pit).flatten() }
    }
}

/// Whether `body`, which begins clear of `other`, overlaps it at some moment of a straight `motion`.
fn crosses(body: Area, motion: IVec2, other: Area) -> bool {
    // Twice over, so that the middles are whole.
    let offset = I64Vec2::from(other.min - body.min) + I64Vec2::from(other.max - body.max);
    let (sizes, motion64) = (I64Vec2::from(body.size() + other.size()), I64Vec2::from(motion));
    let is_on_the_line = offset.perp_dot(motion64).abs() < sizes.dot(motion64.perp().abs());
    is_on_the_line && !body.overlaps(other) && body.union(body.moved(motion)).overlaps(other)
}
