//! Everything that is drawn with a game state but depends on earlier states too: the camera, the sparks and the flocks.

use std::fmt;

use glam::{Vec2, vec2};

use super::camera::Camera;
use super::flock::Flock;
use super::sparks::Sparks;
use super::{KeyNames, ViewTransform};
use crate::engine::{Medium, Rect, Viewport};
use crate::rules::{Area, Cue, Entity, GameState, Id, PIXEL, Status, pixels};

/// An entity that is further than this from the player, in level pixels, has no flock, because nobody could see it.
const FLOCK_RANGE: f32 = 800.0;
/// The most entities that have a flock at one time.
const MAX_FLOCKS: usize = 32;
/// The most points that are kept of the arc of one jump.
const MAX_ARC_POINTS: usize = 600;
/// How much of a full jolt dies away in each tick.
const JOLT_DECAY: f32 = 0.07;
/// How far the screen shakes at a full jolt, in level pixels.
const MAX_SHAKE: f32 = 3.5;
/// The least space between the player and a touch control, in picture units.
const TOUCH_CONTROL_MARGIN: f32 = 12.0;
/// The least space between the player and the top of a touch screen, where the counters are, in picture units.
const TOP_MARGIN: f32 = 28.0;

/// The camera and the visual effects of one run. It affects nothing in the game, and is not part of any replay or
/// checksum.
///
/// Call [`update`](Self::update) after each tick, and pass it to [`view`](super::view) to draw a frame.
///
/// ```
/// use boxhop::engine::Viewport;
/// use boxhop::show::{ViewState, view};
///
/// let start = boxhop::start("@...G\n#####")?;
/// let mut view_state = ViewState::new(&start);
/// let next = boxhop::step(&start);
/// view_state.update(&next, &next.cues_since(&start));
/// assert!(!view(&next, &view_state, Viewport::WINDOW, 1.0).shapes.is_empty());
/// # Ok::<(), boxhop::Problem>(())
/// ```
#[derive(Clone)]
pub struct ViewState {
    /// Whether to leave out screen shake and flashes.
    pub reduce_motion: bool,
    /// Whether to leave out what signs and directors say.
    pub hide_speech: bool,
    pub(crate) key_names: KeyNames,
    /// The areas of the picture that touch controls cover.
    pub(crate) touch_controls: Vec<Rect>,
    pub(super) sparks: Sparks,
    /// The flock of each nearby entity that has one.
    pub(super) flocks: Vec<(Id, Flock)>,
    /// The path of the player's feet through their current or most recent jump or fall, in level pixels.
    pub(super) jump_arc: Vec<Vec2>,
    /// The strength of the screen shake. An impact sets it to at most 1, and it then fades to 0.
    pub(super) jolt: f32,
    camera: Camera,
    was_grounded: bool,
    was_dead: bool,
    last_tick: u32,
    /// The number of ticks by which the last update moved the run: 1 in play, 0 when it stands still, and negative in a
    /// rewind.
    ticks_moved: f32,
}

impl ViewState {
    /// Creates a view state with the camera centred on the player in `state`, and no sparks.
    pub fn new(state: &GameState) -> Self {
        let mut view_state = Self {
            reduce_motion: false,
            hide_speech: false,
            key_names: KeyNames::default(),
            touch_controls: Vec::new(),
            sparks: Sparks::default(),
            flocks: Vec::new(),
            jump_arc: Vec::new(),
            jolt: 0.0,
            camera: Camera::new(state),
            was_grounded: true,
            was_dead: false,
            last_tick: state.tick(),
            ticks_moved: 0.0,
        };
        view_state.update_flocks(state, FLOCK_RANGE);
        view_state
    }

    /// Creates a view state in which even distant entities have their flocks, for drawing a whole level at once.
    pub(super) fn with_all_flocks(state: &GameState) -> Self {
        let mut view_state = Self::new(state);
        view_state.update_flocks(state, f32::INFINITY);
        view_state
    }

    /// Advances the camera and the visual effects by one tick, to `state`.
    ///
    /// `cues` are the events of the step that led to that state, such as a jump, each with the entity that caused it.
    /// They make sparks and shake the screen. During a rewind, `state` may be earlier than the last one.
    pub fn update(&mut self, state: &GameState, cues: &[(Cue, Entity)]) {
        // A rewind undoes at most three ticks at a time. A longer jump in time is not animated in full.
        self.ticks_moved = (state.tick() as f32 - self.last_tick as f32).clamp(-3.0, 1.0);
        self.last_tick = state.tick();
        let is_dead = state.status() == Status::Dead;
        let has_respawned = self.was_dead && !is_dead;
        self.was_dead = is_dead;

        self.camera.follow(state, self.ticks_moved <= 0.0 || has_respawned);
        self.sparks.step(state, cues);
        self.update_flocks(state, FLOCK_RANGE);
        self.extend_jump_arc(state.guy());
        self.jolt = (self.jolt - JOLT_DECAY).max(0.0);
        for (cue, _) in cues {
            self.jolt = self.jolt.max(f32::from(cue.jolt) / 100.0);
        }
    }

    /// Switches to `state`, which belongs to a new version of the level. The camera stays where it is if it can. The
    /// flocks are made again, because the new level's entities have other identities.
    pub fn switch_level(&mut self, state: &GameState) {
        self.last_tick = state.tick();
        self.ticks_moved = 0.0;
        self.camera.switch_level(state);
        self.flocks.clear();
        self.update_flocks(state, FLOCK_RANGE);
    }

    /// Returns the transform from the level to a picture of size `viewport`. It includes any screen shake, and keeps
    /// the player out from under the touch controls.
    ///
    /// `tick_fraction` places the view between ticks: 0 is the previous tick, and 1 is `state`.
    pub fn transform(&self, state: &GameState, viewport: Viewport, tick_fraction: f32) -> ViewTransform {
        // As the jolt (the strength of the shake) fades, the sine and the cosine swing quickly at two unrelated rates,
        // which looks like random shaking.
        let shake_distance = if self.reduce_motion { 0.0 } else { MAX_SHAKE * self.jolt * self.jolt };
        let shake = vec2((self.jolt * 47.0).sin(), (self.jolt * 31.0).cos()) * shake_distance;
        // Glyphs are drawn only at whole ticks.
        let ticks_behind =
            if viewport.medium == Medium::Glyphs { 0.0 } else { 1.0 - self.tick_fraction(tick_fraction) };
        let guy = state.guy().body().rect().moved(-pixels(state.guy().moved) * ticks_behind);

        let mut transform = self.camera.transform(state.level().terrain(), guy, viewport, tick_fraction, shake);
        transform.offset += shift_clear_of_controls(transform.rect(guy), &self.touch_controls, viewport);
        transform
    }

    /// Returns how brightly to draw `room`: 1 if the camera is in it, 0 if it is not, and in between while the camera
    /// slides from one room to another.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one.
    pub(super) fn room_brightness(&self, room: Area, tick_fraction: f32) -> f32 {
        self.camera.presence_in(room, tick_fraction)
    }

    /// Returns the moment at which to draw entities, where 0 is the tick before the current state and 1 is that state.
    ///
    /// `real_tick_fraction`, from 0 to 1, is how much of a tick of real time has passed since the last update. In play,
    /// the result is the same number. While the run stands still, it is 1. In a rewind, it falls toward 1 from above,
    /// so that things move smoothly backward.
    pub(crate) fn tick_fraction(&self, real_tick_fraction: f32) -> f32 {
        1.0 - self.ticks_moved * (1.0 - real_tick_fraction)
    }

    /// Steps the flock, such as fireflies, of each entity that has one and is within `range` level pixels of the
    /// player. A flock is created when its entity comes into range, and dropped when it leaves.
    fn update_flocks(&mut self, state: &GameState, range: f32) {
        let centre = |entity: &Entity| entity.body().rect().centre();
        let is_in_range = |entity: &Entity| centre(entity).distance(centre(state.guy())) < range;
        self.flocks.retain(|&(id, _)| is_in_range(state.entity(id)));
        for entity in state.active() {
            let Some(look) = state.level().part(entity.id).appearance.flock else { continue };
            if !is_in_range(entity) {
                continue;
            }
            if let Some((_, flock)) = self.flocks.iter_mut().find(|(id, _)| *id == entity.id) {
                flock.step(Some(centre(entity)));
            } else if self.flocks.len() < MAX_FLOCKS {
                let radius = look.radius as f32 / PIXEL as f32;
                let seed = self.flocks.len() as u64;
                self.flocks.push((entity.id, Flock::around(centre(entity), radius, look.boids as usize, seed)));
            }
        }
    }

    /// Adds the player's position to the arc of the current jump, which the debugging overlay draws. A new arc begins
    /// when the player leaves the ground, and it ends when they land or die.
    fn extend_jump_arc(&mut self, guy: &Entity) {
        if !guy.is_playing() {
            // This makes a new arc begin after the respawn, instead of one that joins the place of death to it.
            self.was_grounded = true;
            return;
        }
        let feet = pixels(guy.body().feet());
        if self.was_grounded && !guy.grounded {
            let take_off = feet - pixels(guy.moved);
            self.jump_arc = vec![take_off];
        }
        let stayed_on_ground = self.was_grounded && guy.grounded;
        if !stayed_on_ground && self.jump_arc.len() < MAX_ARC_POINTS {
            self.jump_arc.push(feet);
        }
        self.was_grounded = guy.grounded;
    }
}

impl fmt::Debug for ViewState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("ViewState").field("camera", &self.camera).finish_non_exhaustive()
    }
}

/// Returns how far to shift the view so that the player, who is drawn at `guy`, is between the left and the right touch
/// `controls` and below the counters at the top. With no touch controls, there is no shift.
fn shift_clear_of_controls(guy: Rect, controls: &[Rect], viewport: Viewport) -> Vec2 {
    if controls.is_empty() {
        return Vec2::ZERO;
    }
    let width = viewport.size.x;
    let mut left_margin = 0.0_f32;
    let mut right_margin = 0.0_f32;
    for control in controls.iter().filter(|control| control.overlaps(viewport.area())) {
        if control.centre().x < width / 2.0 {
            left_margin = left_margin.max(control.max.x + TOUCH_CONTROL_MARGIN);
        } else {
            right_margin = right_margin.max(width - control.min.x + TOUCH_CONTROL_MARGIN);
        }
    }
    // The push fades out again beyond the edge of the screen. The player is only there when the camera is meant to look
    // elsewhere.
    let push = |margin: f32, distance_from_edge: f32| (margin - distance_from_edge.abs()).max(0.0);
    let shift = vec2(push(left_margin, guy.min.x) - push(right_margin, width - guy.max.x), push(TOP_MARGIN, guy.min.y));
    // The camera moves in half units, and so must this.
    (shift * 2.0).round() / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arc_of_a_fatal_fall_does_not_continue_to_the_respawn() {
        let story = crate::play(&crate::start("@.........\n######...#\n######^^^#").unwrap(), "40,R 60").unwrap();
        let mut view_state = ViewState::new(&story.states[0]);
        for state in &story.states {
            view_state.update(state, &[]);
        }
        assert!(story.end().deaths() == 1 && story.end().guy().is_playing());
        let arc = view_state.jump_arc;
        assert!(arc.len() > 2 && arc.iter().all(|point| point.x > 80.0), "{arc:?}");
    }
}
