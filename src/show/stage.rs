//! All that is shown beside a state and remembers earlier ones: the camera, the sparks and the flocks.

use glam::{Vec2, vec2};

use super::KeyNames;
use super::camera::{Camera, ViewTransform};
use super::flock::Flock;
use super::sparks::Sparks;
use crate::engine::{Medium, Rect, Viewport};
use crate::rules::{Area, Cue, Entity, GameState, Id, PIXEL, Status, pixels};

/// A flock further than this from the guy, in pixels, has no boids: nobody could see them.
const FLOCK_SIGHT: f32 = 800.0;
/// The most flocks that have boids at once.
const MOST_FLOCKS: usize = 32;
const LONGEST_ARC: usize = 600;
/// In the picture's units: the least room between the guy and a touch control.
const CONTROL_MARGIN: f32 = 12.0;
const TOP_MARGIN: f32 = 28.0;

/// What watches a run. It is in no history and no checksum.
#[derive(Clone)]
pub struct ViewState {
    /// Leaves out shaking and flashing.
    pub reduce_motion: bool,
    /// Leaves out what signs and directors say.
    pub hide_speech: bool,
    pub(crate) key_names: KeyNames,
    /// Where touch controls lie over the picture.
    pub(crate) controls: Vec<Rect>,
    pub(super) sparks: Sparks,
    pub(super) flocks: Vec<(Id, Flock)>,
    /// His feet, through the last time that he was in the air.
    pub(super) arc: Vec<Vec2>,
    /// 1 at a jolt, then fading to 0.
    pub(super) jolt: f32,
    camera: Camera,
    was_grounded: bool,
    was_dead: bool,
    tick: u32,
    /// Ticks that the last step moved the run by: negative in a rewind.
    pace: f32,
}

impl ViewState {
    /// A stage that looks at the guy.
    pub fn new(state: &GameState) -> Self {
        let (sparks, flocks, arc) = (Sparks::default(), Vec::new(), Vec::new());
        let mut stage = Self {
            reduce_motion: false,
            hide_speech: false,
            key_names: KeyNames::default(),
            controls: Vec::new(),
            sparks,
            flocks,
            arc,
            jolt: 0.0,
            camera: Camera::new(state),
            was_grounded: true,
            was_dead: false,
            tick: state.tick(),
            pace: 0.0,
        };
        stage.fly_flocks(state, FLOCK_SIGHT);
        stage
    }

    /// One from which every flock is seen.
    pub(super) fn of_the_whole(state: &GameState) -> Self {
        let mut stage = Self::new(state);
        stage.fly_flocks(state, f32::INFINITY);
        stage
    }

    /// Moves on by a tick, to `state` and the `cues` of the step that led to it.
    pub fn update(&mut self, state: &GameState, cues: &[(Cue, Entity)]) {
        self.pace = (state.tick() as f32 - std::mem::replace(&mut self.tick, state.tick()) as f32).clamp(-3.0, 1.0);
        let has_respawned = std::mem::replace(&mut self.was_dead, state.status() == Status::Dead) && !self.was_dead;
        self.camera.follow(state, self.pace <= 0.0 || has_respawned);
        self.sparks.step(state, cues);
        self.fly_flocks(state, FLOCK_SIGHT);
        self.trace_arc(state.guy());
        let jolt = |(cue, _): &(Cue, Entity)| f32::from(cue.jolt) / 100.0;
        self.jolt = cues.iter().map(jolt).fold((self.jolt - 0.07).max(0.0), f32::max);
    }

    /// Carries the camera over to a changed level, whose entities are not those that it watched.
    pub fn switch_level(&mut self, state: &GameState) {
        (self.tick, self.pace) = (state.tick(), 0.0);
        self.camera.recast(state);
        self.flocks.clear();
        self.fly_flocks(state, FLOCK_SIGHT);
    }

    /// How the level maps to the picture, `fraction` of the way through the last tick.
    pub fn transform(&self, state: &GameState, viewport: Viewport, fraction: f32) -> ViewTransform {
        let strength = if self.reduce_motion { 0.0 } else { 3.5 * self.jolt * self.jolt };
        let shake = vec2((self.jolt * 47.0).sin(), (self.jolt * 31.0).cos()) * strength;
        // Glyphs aren't drawn between ticks.
        let lag = if viewport.medium == Medium::Glyphs { 0.0 } else { 1.0 - self.moment(fraction) };
        let guy = state.guy().body().rect().moved(-pixels(state.guy().moved) * lag);
        let mut lens = self.camera.lens(state.level().terrain(), guy, viewport, fraction, shake);
        lens.offset += shift_clear_of(&self.controls, lens.rect(guy), viewport);
        lens
    }

    /// How far the camera has come into `room`, from 0 to 1.
    pub(super) fn light_in(&self, room: Area, fraction: f32) -> f32 {
        self.camera.share_of(room, fraction)
    }

    /// How far through its last tick to draw the run, `fraction` of the way through a step in either direction.
    pub(crate) fn moment(&self, fraction: f32) -> f32 {
        1.0 - self.pace * (1.0 - fraction)
    }

    fn fly_flocks(&mut self, state: &GameState, sight: f32) {
        let middle = |entity: &Entity| entity.body().rect().centre();
        let in_sight = |entity: &Entity| middle(entity).distance(middle(state.guy())) < sight;
        self.flocks.retain(|&(id, _)| in_sight(state.entity(id)));
        for entity in state.active() {
            let Some(look) = state.level().part(entity.id).appearance.flock.filter(|_| in_sight(entity)) else {
                continue;
            };
            if let Some((_, flock)) = self.flocks.iter_mut().find(|(id, _)| *id == entity.id) {
                flock.step(Some(middle(entity)));
            } else if self.flocks.len() < MOST_FLOCKS {
                let (radius, seed) = (look.radius as f32 / PIXEL as f32, self.flocks.len() as u64);
                self.flocks.push((entity.id, Flock::around(middle(entity), radius, look.boids as usize, seed)));
            }
        }
    }

    fn trace_arc(&mut self, guy: &Entity) {
        if !guy.is_playing() {
            // His way back is no part of the jump.
            self.was_grounded = true;
            return;
        }
        let feet = pixels(guy.body().feet());
        if self.was_grounded && !guy.grounded {
            self.arc = vec![feet - pixels(guy.moved)];
        }
        if !(self.was_grounded && guy.grounded) && self.arc.len() < LONGEST_ARC {
            self.arc.push(feet);
        }
        self.was_grounded = guy.grounded;
    }
}

/// How far to move the view so that the `guy` is between the touch controls, not under a thumb, and below the counters.
fn shift_clear_of(controls: &[Rect], guy: Rect, viewport: Viewport) -> Vec2 {
    if controls.is_empty() {
        return Vec2::ZERO;
    }
    let (width, mut left, mut right) = (viewport.size.x, 0.0_f32, 0.0_f32);
    for control in controls.iter().filter(|control| control.overlaps(viewport.area())) {
        if control.centre().x < width / 2.0 {
            left = left.max(control.max.x + CONTROL_MARGIN);
        } else {
            right = right.max(width - control.min.x + CONTROL_MARGIN);
        }
    }
    // The shift fades out beyond the edge, where the guy is only while the camera is told to look elsewhere.
    let push = |reserved: f32, from_edge: f32| (reserved - from_edge.abs()).max(0.0);
    let shift = vec2(push(left, guy.min.x) - push(right, width - guy.max.x), push(TOP_MARGIN, guy.min.y));
    (shift * 2.0).round() / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arc_of_a_fall_ends_where_he_dies() {
        let story = crate::play(&crate::start("@.........\n######...#\n######^^^#").unwrap(), "40,R 60").unwrap();
        let mut stage = ViewState::new(&story.states[0]);
        story.states.iter().for_each(|state| stage.update(state, &[]));
        assert!(story.end().deaths() == 1 && story.end().guy().is_playing());
        assert!(stage.arc.len() > 2 && stage.arc.iter().all(|point| point.x > 80.0), "{:?}", stage.arc);
    }
}
