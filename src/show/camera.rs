//! Decides which part of the level the player sees. Lengths are in level pixels unless a comment says otherwise.
//!
//! Each tick, [`Camera::follow`] works out where the camera would like to be. It knows nothing about the screen:
//!
//! 1. It follows the player, looking ahead in a run, holding its height through a jump, and looking down in a fall.
//! 2. When the player enters another room, it starts a slide from the old room to the new.
//! 3. It notes any danger that is just outside the room, so that it can lean past the room's edge to show it.
//! 4. If a part such as a director sets a focus, it glides there, and back again afterwards.
//!
//! Each frame, [`Camera::transform`] fits that to the screen. It chooses a zoom, keeps the view inside the room, and
//! then moves the view if necessary so that the dangers, and above all the player, are in it.

use glam::{Vec2, vec2};

use super::dangers::dangers_near;
use super::{TILE_PIXELS, ViewTransform};
use crate::engine::{Medium, Rect, Text, Viewport};
use crate::rules::{
    Area, Axis, GameState, LOOK_AHEAD, PIXEL, Passing, TILE, Terrain, cell_of, largest_room_size, pixels,
    zoom_in_window,
};

/// The fraction of the way to its new value that the look-ahead moves in one tick, at full running speed.
const LOOK_AHEAD_RATE: f32 = 0.035;
/// The fraction of the way to its target that the camera moves in one tick, on each axis.
const FOLLOW_RATE: Vec2 = vec2(0.14, 0.1);
/// How far the player can rise above the ground that they left before the camera rises too.
const RISE_ALLOWANCE: f32 = 60.0;
/// How far the player can drop below the ground that they left before the camera drops too.
const DROP_ALLOWANCE: f32 = 12.0;
/// In a fall, the camera looks down to where the player will land, but at most this far. It is in the rules' units.
const FALL_LOOK_AHEAD: i32 = 7 * TILE;
/// The camera slows to a stop over this distance as it reaches the edge of a room.
const EDGE_EASING: f32 = 24.0;
/// The furthest that the camera can lag behind the player. If the player moves further than this in one tick, the
/// camera cuts.
const MAX_LAG: Vec2 = vec2(96.0, 80.0);
/// The least space between the player and the edge of the screen, where there is text. It is in picture units.
const SCREEN_MARGIN: f32 = 28.0;
/// The fraction of the way to a focus that the camera moves in one tick.
const FOCUS_RATE: f32 = 0.05;
/// How long the camera takes to come back to the player from a focus.
const RETURN_TICKS: u32 = 24;
/// How long the camera takes to slide from one room to the next.
const SLIDE_TICKS: f32 = 22.0;
/// The fraction of the way that the camera moves in one tick as it leans toward a danger.
const LEAN_OUT_RATE: f32 = 0.25;
/// The fraction of the way that the camera moves in one tick as it comes back from leaning.
const LEAN_BACK_RATE: f32 = 0.04;

/// The camera of one run.
#[derive(Clone, Debug)]
pub struct Camera {
    /// The pose at the previous tick. Frames between ticks are interpolated from it.
    previous: Pose,
    current: Pose,
    /// The centre of the player at the last tick.
    last_guy_centre: Vec2,
    /// How far to the right of the player the camera is aiming. It is negative when the player is running left.
    look_ahead: f32,
    /// The height that the camera aims at: the player's height when they last stood on the ground, give or take the
    /// allowances.
    ground_y: f32,
    /// The ticks left until the camera is all the way back from a focus.
    return_ticks_left: u32,
    /// The room that the camera is sliding away from, or last slid away from.
    previous_room: Area,
    room: Area,
}

/// Where the camera would like to be at one tick, before it is fitted to a room and a screen.
#[derive(Clone, Copy, Debug)]
struct Pose {
    /// A point that always follows the player.
    follow_point: Vec2,
    /// A point that glides toward the focus while there is one.
    focus_point: Vec2,
    /// Where the camera is between `follow_point` (0) and `focus_point` (1).
    focus_blend: f32,
    /// How far the slide from the previous room to the current one has got, from 0 to 1.
    slide_progress: f32,
    /// An area that must be visible because there are dangers in it, relative to the centre of the player.
    danger_area: Rect,
}

impl Pose {
    /// Blends this camera pose with the `next` tick's, for a frame between the two. A `tick_fraction` of 0 gives this
    /// pose, and 1 gives `next`.
    fn interpolate(&self, next: &Self, tick_fraction: f32) -> Self {
        Self {
            follow_point: self.follow_point.lerp(next.follow_point, tick_fraction),
            focus_point: self.focus_point.lerp(next.focus_point, tick_fraction),
            focus_blend: self.focus_blend + (next.focus_blend - self.focus_blend) * tick_fraction,
            slide_progress: self.slide_progress + (next.slide_progress - self.slide_progress) * tick_fraction,
            danger_area: Rect {
                min: self.danger_area.min.lerp(next.danger_area.min, tick_fraction),
                max: self.danger_area.max.lerp(next.danger_area.max, tick_fraction),
            },
        }
    }
}

impl Camera {
    /// Creates a camera that is at rest, centred on the player in `state`.
    pub fn new(state: &GameState) -> Self {
        let guy_centre = state.guy().body().rect().centre();
        let pose = Pose {
            follow_point: guy_centre,
            focus_point: guy_centre,
            focus_blend: 0.0,
            slide_progress: 1.0,
            danger_area: Rect::around(Vec2::ZERO, Vec2::ZERO),
        };
        let room = room_in_view(state);
        Self {
            previous: pose,
            current: pose,
            last_guy_centre: guy_centre,
            look_ahead: 0.0,
            ground_y: guy_centre.y,
            return_ticks_left: 0,
            previous_room: room,
            room,
        }
    }

    /// Moves the camera on by one tick, to `state`.
    ///
    /// A focus is a point that something in the level, such as a cutscene, tells the camera to look at. The camera
    /// normally glides back to the player afterwards. It cuts back at once if the run `has_gone_back`, by a rewind or a
    /// respawn.
    pub fn follow(&mut self, state: &GameState, has_gone_back: bool) {
        self.previous = self.current;
        if has_gone_back {
            self.return_ticks_left = 0;
        }
        self.cut_if_guy_teleported(state);
        self.slide_between_rooms(state);
        self.lean_toward_dangers(state);
        let looked_at = self.current.follow_point.lerp(self.current.focus_point, self.current.focus_blend);
        self.follow_guy(state);
        self.follow_focus(state, looked_at);
    }

    /// Moves the point that the camera follows a step toward where the player is heading: ahead of a run, at the height
    /// of the ground during a jump, and down toward the landing place in a fall.
    fn follow_guy(&mut self, state: &GameState) {
        let guy = state.guy();
        let centre = guy.body().rect().centre();

        // The look-ahead changes only while the player moves, so that the view stays put when they stop.
        let run_fraction = (guy.velocity.x as f32 / state.level().tuning().run_speed as f32).clamp(-1.0, 1.0);
        self.look_ahead += (LOOK_AHEAD * run_fraction - self.look_ahead) * LOOK_AHEAD_RATE * run_fraction.abs();

        self.ground_y = if guy.grounded {
            centre.y
        } else {
            self.ground_y.clamp(centre.y - DROP_ALLOWANCE, centre.y + RISE_ALLOWANCE)
        };
        let is_falling_below_ground =
            guy.is_playing() && guy.velocity.y > 0 && self.ground_y <= centre.y - DROP_ALLOWANCE;
        let look_down = if is_falling_below_ground {
            state.level().terrain().sweep(guy.body(), Axis::Y, FALL_LOOK_AHEAD, Passing::Nothing) / PIXEL
        } else {
            0
        };

        let target = vec2(centre.x + self.look_ahead, self.ground_y + look_down as f32);
        let point = self.current.follow_point;
        self.current.follow_point = (point + (target - point) * FOLLOW_RATE).clamp(centre - MAX_LAG, centre + MAX_LAG);
    }

    /// Glides the camera one tick toward the focus, or back toward the player if there is no focus.
    ///
    /// A focus is a point that something in the level, such as a cutscene, tells the camera to look at. `looked_at` is
    /// where the camera was at the last tick, in level pixels.
    fn follow_focus(&mut self, state: &GameState, looked_at: Vec2) {
        if let Some(focus) = requested_focus(state) {
            // Frames before the next tick start from where the camera really was, so a new focus causes no jump.
            self.previous.focus_point = looked_at;
            self.previous.focus_blend = 1.0;
            self.current.focus_point = looked_at.lerp(focus, FOCUS_RATE);
            self.return_ticks_left = RETURN_TICKS;
        } else {
            self.return_ticks_left = self.return_ticks_left.saturating_sub(1);
        }
        // Cubing makes the return start fast and end gently.
        self.current.focus_blend = (self.return_ticks_left as f32 / RETURN_TICKS as f32).powi(3);
        if self.return_ticks_left == 0 {
            self.previous.focus_blend = 0.0;
        }
    }

    /// Advances the camera's slide from one room of the level to the next by one tick. A new slide starts if the player
    /// has entered another room.
    fn slide_between_rooms(&mut self, state: &GameState) {
        let room = room_in_view(state);
        if room != self.room {
            // If the player turns back in the middle of a slide, the slide reverses from where it is.
            let progress = if room == self.previous_room { 1.0 - self.current.slide_progress } else { 0.0 };
            self.previous.slide_progress = progress;
            self.current.slide_progress = progress;
            self.previous_room = self.room;
            self.room = room;
        }
        self.current.slide_progress = (self.current.slide_progress + 1.0 / SLIDE_TICKS).min(1.0);
    }

    /// Lets the camera look past the edge of the room, to warn the player of spikes and enemies just outside it.
    ///
    /// It moves `danger_area`, which the view must include, one tick toward covering them. The area grows quickly and
    /// shrinks slowly. During a slide between rooms no room is fully shown, so every nearby danger counts.
    fn lean_toward_dangers(&mut self, state: &GameState) {
        let fully_shown_room = (self.current.slide_progress == 1.0).then_some(self.room);
        let guy_centre = state.guy().body().rect().centre();
        let wanted = match dangers_near(state, fully_shown_room) {
            Some(dangers) => dangers.rect().grown(4.0),
            None => Rect::around(guy_centre, Vec2::ZERO),
        };
        let approach = |corner: Vec2, target: Vec2| {
            let is_growing = target.abs().cmpgt(corner.abs());
            let rate = Vec2::select(is_growing, Vec2::splat(LEAN_OUT_RATE), Vec2::splat(LEAN_BACK_RATE));
            corner + (target - corner) * rate
        };
        let area = &mut self.current.danger_area;
        area.min = approach(area.min, (wanted.min - guy_centre).min(Vec2::ZERO));
        area.max = approach(area.max, (wanted.max - guy_centre).max(Vec2::ZERO));
    }

    /// Returns how much `room` is the one that the camera shows: 1 for the current room, and 0 for any other.
    ///
    /// While the camera slides between two rooms, the old one eases from 1 to 0, and the new one from 0 to 1.
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one.
    pub fn presence_in(&self, room: Area, tick_fraction: f32) -> f32 {
        let progress = self.previous.interpolate(&self.current, tick_fraction).slide_progress;
        let smoothed = progress * progress * (3.0 - 2.0 * progress);
        let mut presence = 0.0;
        if room == self.previous_room {
            presence += 1.0 - smoothed;
        }
        if room == self.room {
            presence += smoothed;
        }
        presence
    }

    /// Points the camera at `state`, which belongs to a level that has just been reloaded. There is no slide or glide,
    /// because the game may be paused, with no ticks to animate in.
    pub fn switch_level(&mut self, state: &GameState) {
        self.cut_if_guy_teleported(state);
        self.room = room_in_view(state);
        self.previous_room = self.room;
        if requested_focus(state).is_none() {
            self.current.focus_blend = 0.0;
            self.return_ticks_left = 0;
        }
        self.previous = self.current;
    }

    /// Recentres the camera at once if the player has moved a long way in one tick, as at a respawn. Gliding there
    /// would leave the player off the screen for a while.
    fn cut_if_guy_teleported(&mut self, state: &GameState) {
        let guy_centre = state.guy().body().rect().centre();
        let has_teleported = (guy_centre - self.last_guy_centre).abs().cmpgt(MAX_LAG).any();
        self.last_guy_centre = guy_centre;
        if has_teleported {
            let fresh = Self::new(state);
            let pose =
                Pose { focus_point: self.current.focus_point, focus_blend: self.current.focus_blend, ..fresh.current };
            *self = Self { previous: pose, current: pose, ..fresh };
        }
    }

    /// Returns the transform from the level to a picture of size `viewport`: it chooses the zoom and the view's centre.
    ///
    /// `guy` is where the player is drawn in this frame, and `shake` is an offset for the view, both in level pixels.
    /// The player is always in view, unless something such as a cutscene points the camera elsewhere. `tick_fraction`,
    /// from 0 to 1, is how much of a tick has passed since the last one.
    pub fn transform(
        &self,
        terrain: &Terrain,
        guy: Rect,
        viewport: Viewport,
        tick_fraction: f32,
        shake: Vec2,
    ) -> ViewTransform {
        let pose = self.previous.interpolate(&self.current, tick_fraction);
        let scale = zoom_for(largest_room_size(terrain), viewport);
        let half_view = viewport.size / scale / 2.0;

        let danger_area = pose.danger_area.moved(guy.centre());
        let feet = (vec2(guy.centre().x, guy.max.y) * PIXEL as f32).as_ivec2();
        let are_feet_in_a_room = terrain.room_at(cell_of(feet)).is_some();
        let centre_for_room = |room: Area| {
            let mut centre = keep_view_inside(room.rect(), pose.follow_point, half_view) + shake;
            if danger_area.size().max_element() > 1.0 {
                centre = move_view_to_show(danger_area, centre, half_view);
            }
            move_view_to_show(area_around_guy(guy, room.rect(), are_feet_in_a_room, viewport, scale), centre, half_view)
        };
        let slide = self.presence_in(self.room, tick_fraction);
        let following = centre_for_room(self.previous_room).lerp(centre_for_room(self.room), slide);
        let focused = keep_view_inside(terrain.bounds().rect(), pose.focus_point, half_view) + shake;
        let centre = following.lerp(focused, pose.focus_blend);

        // Snapping to whole screen pixels, or to whole characters, stops the edges of still things from shimmering.
        let grid = match viewport.medium {
            Medium::Pixels => Vec2::splat(0.5),
            Medium::Blocks => Vec2::splat(Text::CELL.x),
            Medium::Glyphs => Text::CELL,
        };
        ViewTransform { scale, offset: ((viewport.size / 2.0 - centre * scale) / grid).round() * grid, viewport }
    }
}

/// Returns the area of the room that the camera should show. A level that is not divided into rooms counts as one room.
fn room_in_view(state: &GameState) -> Area {
    state.room_in_view().unwrap_or(state.level().terrain().bounds())
}

/// Returns the point, in level pixels, that an entity wants the camera to look at instead of the player, as in a
/// cutscene.
///
/// If several entities ask, the leftmost point is used, so that their order in the level does not matter.
fn requested_focus(state: &GameState) -> Option<Vec2> {
    let points = state.active().iter().filter_map(|entity| (state.level().part(entity.id).appearance.focus)(entity));
    points.min_by_key(|point| point.to_array()).map(pixels)
}

/// Returns the area that must be on the screen for the player to be seen: the player's body, `guy`, plus a margin.
///
/// The margin is cut off at the edges of `room`, and grows back as the player moves out across an edge. If the player's
/// feet are not in any room, they are falling down a pit, and the area does not follow them below the room.
fn area_around_guy(guy: Rect, room: Rect, are_feet_in_a_room: bool, viewport: Viewport, scale: Vec2) -> Rect {
    let guy = guy.moved(-room.min);
    let room_size = room.size();
    // A terminal's first and last lines hold text, so the view must be able to go one line past the room.
    let text_line = if viewport.medium == Medium::Pixels { Vec2::ZERO } else { vec2(0.0, Text::CELL.y) / scale };
    let past_top_left = guy.min.min(Vec2::ZERO);
    let mut past_bottom_right = (guy.max - room_size).max(Vec2::ZERO);
    if !are_feet_in_a_room {
        past_bottom_right.y = 0.0;
    }
    // The limit moves out twice as far as the player has crossed the edge, so the margin grows back gradually.
    let min_limit = 2.0 * past_top_left - text_line;
    let max_limit = room_size + 2.0 * past_bottom_right + text_line;
    let margin = SCREEN_MARGIN / scale;
    let area = Rect {
        min: (guy.min - margin).clamp(min_limit, max_limit),
        max: (guy.max + margin).clamp(min_limit, max_limit),
    };
    area.moved(room.min)
}

/// Moves the `centre` of a view as little as possible so that the view shows all of `wanted`. `half_view` is half of
/// the view's size. If `wanted` is too large to fit, the view is centred on it.
fn move_view_to_show(wanted: Rect, centre: Vec2, half_view: Vec2) -> Vec2 {
    let min_centre = (wanted.max - half_view).min(wanted.centre());
    let max_centre = (wanted.min + half_view).max(wanted.centre());
    centre.clamp(min_centre, max_centre)
}

/// Moves the `centre` of a view so that the view stays inside `bounds`. `half_view` is half of the view's size.
fn keep_view_inside(bounds: Rect, centre: Vec2, half_view: Vec2) -> Vec2 {
    let relative = centre - bounds.min;
    let x = soft_clamp_view(relative.x, half_view.x, bounds.size().x);
    let y = soft_clamp_view(relative.y, half_view.y, bounds.size().y);
    bounds.min + vec2(x, y)
}

/// Limits the `centre` of a view, along one axis, so that the view stays between 0 and `length`. `half_view` is half of
/// the view's size. A plain clamp would stop the camera with a jolt, so near the limit the result follows a parabola
/// that levels out.
fn soft_clamp_view(centre: f32, half_view: f32, length: f32) -> f32 {
    let middle = length / 2.0;
    let max_distance = (middle - half_view).max(0.0);
    let distance = (centre - middle).abs();

    // The easing zone reaches from `easing` before the limit to `easing` after it.
    let easing = EDGE_EASING.min(max_distance);
    let depth_in_zone = (distance - max_distance + easing).clamp(0.0, 2.0 * easing);
    let slowdown = depth_in_zone * depth_in_zone / (4.0 * easing).max(f32::EPSILON);
    let limited_distance = (distance.min(max_distance + easing) - slowdown).min(max_distance);
    middle + limited_distance.copysign(centre - middle)
}

/// Returns the number of picture units in one level pixel, for showing a room of `room_size` pixels in `viewport`.
fn zoom_for(room_size: Vec2, viewport: Viewport) -> Vec2 {
    let zoom_to_fit_with_margin = (viewport.size / (room_size + TILE_PIXELS)).min_element();
    match viewport.medium {
        // A phone has few picture units, because they are large enough for readable text. It zooms out to show enough.
        Medium::Pixels if viewport.size.cmplt(Viewport::SMALLEST_WINDOW).any() => {
            Vec2::splat(if zoom_to_fit_with_margin >= 1.0 { 1.0 } else { 2.0 / 3.0 })
        }
        Medium::Pixels => Vec2::splat(zoom_in_window(room_size, viewport.size)),
        // A tile is a whole number of blocks, and at least three. About 30 by 17 tiles are in view.
        Medium::Blocks => {
            let zoom = (viewport.size / (vec2(30.0, 17.0) * TILE_PIXELS)).min_element();
            let blocks_per_tile = (zoom * 2.0).floor().max(3.0);
            Vec2::splat(blocks_per_tile / 2.0)
        }
        Medium::Glyphs => Text::CELL / TILE_PIXELS,
    }
}
