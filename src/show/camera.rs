//! Where the player looks. The camera leads a run, holds still through a jump, looks down a fall, and never loses the guy.
//! It keeps to the room in view and slides to the next, but leans past the room's edge to show a danger there.

use glam::{Vec2, vec2};

use super::dangers::dangers_near;
use crate::engine::{Medium, Rect, Text, Viewport};
use crate::rules::{Area, Axis, GameState, PIXEL, Passing, TILE, Terrain, cell_of, pixels};

// In the level's pixels.
const LEAD: f32 = 56.0;
/// How far he can rise and sink from his last footing before the camera goes with him.
const SLACK: (f32, f32) = (60.0, 12.0);
/// In a fall it looks this many units down, or as far as where he will land.
const DROP: i32 = 7 * TILE;
/// Over this distance the camera eases to a stop at a level's edge.
const EASE: f32 = 24.0;
/// The most that the camera trails him, however fast he goes. If he moves further in a tick, it cuts.
const TRAIL: Vec2 = vec2(96.0, 80.0);
/// In the picture's units: the least room between him and an edge of the view, which has text along it.
const MARGIN: f32 = 28.0;
/// How long the camera takes to come back to him from a focus.
const RETURN_TICKS: u32 = 24;
const SLIDE_TICKS: f32 = 22.0;
/// The share of the way that the camera goes in a tick, as it leans toward a danger and as it comes back.
const LEAN_OUT: f32 = 0.25;
const LEAN_BACK: f32 = 0.04;

#[derive(Clone, Debug)]
pub struct Camera {
    previous: Aim,
    aim: Aim,
    /// Where he was at the last tick.
    guy: Vec2,
    lead: f32,
    footing: f32,
    /// Ticks until it is wholly back from a focus.
    returning: u32,
    /// The one that he has left, and the one that he is in.
    rooms: [Area; 2],
}

/// Where the camera is at one tick.
#[derive(Clone, Copy, Debug)]
struct Aim {
    /// Follows him at all times.
    near_guy: Vec2,
    /// Goes to a part's focus.
    elsewhere: Vec2,
    /// How far it looks from the first toward the second, from 0 to 1.
    away: f32,
    /// How far it has come from the last room to this one.
    slid: f32,
    /// What must be seen for the dangers in it, measured from the guy's middle.
    watched: Rect,
}

impl Camera {
    pub fn new(state: &GameState) -> Self {
        let guy = state.guy().body().rect().centre();
        let aim =
            Aim { near_guy: guy, elsewhere: guy, away: 0.0, slid: 1.0, watched: Rect::around(Vec2::ZERO, Vec2::ZERO) };
        Self { previous: aim, aim, guy, lead: 0.0, footing: guy.y, returning: 0, rooms: [room(state); 2] }
    }

    /// Moves on by a tick. If the run `has_gone_back`, by a rewind or a respawn, there is no glide home from a focus.
    pub fn follow(&mut self, state: &GameState, has_gone_back: bool) {
        self.previous = self.aim;
        if has_gone_back {
            self.returning = 0;
        }
        self.cut_if_far(state);
        self.slide(state);
        self.lean(state);

        let guy = state.guy();
        let at = guy.body().rect().centre();
        let pace = (guy.velocity.x as f32 / state.level().tuning().run_speed as f32).clamp(-1.0, 1.0);
        self.lead += (LEAD * pace - self.lead) * 0.035 * pace.abs();
        self.footing = if guy.grounded { at.y } else { self.footing.clamp(at.y - SLACK.1, at.y + SLACK.0) };
        let is_dropping = guy.is_playing() && guy.velocity.y > 0 && self.footing <= at.y - SLACK.1;
        let drop =
            if is_dropping { state.level().terrain().sweep(guy.body(), Axis::Y, DROP, Passing::Nothing) } else { 0 };
        let Aim { near_guy, elsewhere, away, .. } = self.aim;
        let pull = (vec2(at.x + self.lead, self.footing + (drop / PIXEL) as f32) - near_guy) * vec2(0.14, 0.1);
        self.aim.near_guy = (near_guy + pull).clamp(at - TRAIL, at + TRAIL);

        if let Some(focus) = focus(state) {
            let looking_at = near_guy.lerp(elsewhere, away);
            (self.previous.elsewhere, self.previous.away) = (looking_at, 1.0);
            (self.aim.elsewhere, self.returning) = (looking_at.lerp(focus, 0.05), RETURN_TICKS);
        } else {
            self.returning = self.returning.saturating_sub(1);
        }
        self.aim.away = (self.returning as f32 / RETURN_TICKS as f32).powi(3);
        if self.returning == 0 {
            self.previous.away = 0.0;
        }
    }

    fn slide(&mut self, state: &GameState) {
        if room(state) != self.rooms[1] {
            // If he turns back, so does the slide.
            let slid = if room(state) == self.rooms[0] { 1.0 - self.aim.slid } else { 0.0 };
            (self.rooms, self.previous.slid, self.aim.slid) = ([self.rooms[1], room(state)], slid, slid);
        }
        self.aim.slid = (self.aim.slid + 1.0 / SLIDE_TICKS).min(1.0);
    }

    /// Eases toward showing the dangers that the room's edge, or a slide that isn't over, would hide.
    fn lean(&mut self, state: &GameState) {
        let shown = (self.aim.slid == 1.0).then_some(self.rooms[1]);
        let middle = state.guy().body().rect().centre();
        let wanted = dangers_near(state, shown).map_or(Rect::around(middle, Vec2::ZERO), |it| it.rect().grown(4.0));
        let ease = |now: Vec2, wanted: Vec2| {
            let rate = Vec2::select(wanted.abs().cmpgt(now.abs()), Vec2::splat(LEAN_OUT), Vec2::splat(LEAN_BACK));
            now + (wanted - now) * rate
        };
        let watched = &mut self.aim.watched;
        watched.min = ease(watched.min, (wanted.min - middle).min(Vec2::ZERO));
        watched.max = ease(watched.max, (wanted.max - middle).max(Vec2::ZERO));
    }

    /// How much `room` is the one that is looked at, from 0 to 1.
    pub fn share_of(&self, room: Area, fraction: f32) -> f32 {
        let slid = self.previous.slid + (self.aim.slid - self.previous.slid) * fraction;
        let eased = slid * slid * (3.0 - 2.0 * slid);
        self.rooms.iter().zip([1.0 - eased, eased]).filter(|(it, _)| **it == room).map(|(_, share)| share).sum()
    }

    /// Looks at `state`, of a changed level, at once: the game may be paused, with no ticks to glide in.
    pub fn recast(&mut self, state: &GameState) {
        self.cut_if_far(state);
        self.rooms = [room(state); 2];
        if focus(state).is_none() {
            (self.aim.away, self.returning) = (0.0, 0);
        }
        self.previous = self.aim;
    }

    /// After a respawn or any other leap, gliding would leave him out of sight.
    fn cut_if_far(&mut self, state: &GameState) {
        let at = state.guy().body().rect().centre();
        if (at - std::mem::replace(&mut self.guy, at)).abs().cmpgt(TRAIL).any() {
            let fresh = Self::new(state);
            let aim = Aim { elsewhere: self.aim.elsewhere, away: self.aim.away, ..fresh.aim };
            *self = Self { previous: aim, aim, ..fresh };
        }
    }

    /// `guy` is where he is drawn. Unless a part has the camera look elsewhere, that is in view.
    pub fn lens(&self, terrain: &Terrain, guy: Rect, viewport: Viewport, fraction: f32, shake: Vec2) -> ViewTransform {
        let largest = terrain.rooms().iter().map(|room| room.area.rect().size()).reduce(Vec2::max);
        let scale = zoom(largest.unwrap_or(terrain.bounds().rect().size()), viewport);
        let half = viewport.size / scale / 2.0;
        let between_ticks = |point: fn(&Aim) -> Vec2, area: Area| {
            let (wanted, size) = (point(&self.previous).lerp(point(&self.aim), fraction), area.rect().size());
            let wanted = wanted - area.rect().min;
            area.rect().min + vec2(within(wanted.x, half.x, size.x), within(wanted.y, half.y, size.y)) + shake
        };
        let watched = Rect {
            min: guy.centre() + self.previous.watched.min.lerp(self.aim.watched.min, fraction),
            max: guy.centre() + self.previous.watched.max.lerp(self.aim.watched.max, fraction),
        };
        let soles = (vec2(guy.centre().x, guy.max.y) * PIXEL as f32).as_ivec2();
        let is_over_a_room = terrain.room_at(cell_of(soles)).is_some();
        let [left, entered] = self.rooms.map(|room| {
            let Rect { min, max } = room.rect();
            let wanted = surroundings(guy.moved(-min), max - min, is_over_a_room, viewport, scale).moved(min);
            let mut centre = between_ticks(|aim| aim.near_guy, room);
            if watched.size().max_element() > 1.0 {
                centre = showing(watched, centre, half);
            }
            showing(wanted, centre, half)
        });
        let near_guy = left.lerp(entered, self.share_of(self.rooms[1], fraction));
        let away = self.previous.away + (self.aim.away - self.previous.away) * fraction;
        let centre = near_guy.lerp(between_ticks(|aim| aim.elsewhere, terrain.bounds()), away);
        // Whole steps keep the edges of still things from shimmering.
        let step = match viewport.medium {
            Medium::Pixels => Vec2::splat(0.5),
            Medium::Blocks => Vec2::splat(Text::CELL.x),
            Medium::Glyphs => Text::CELL,
        };
        ViewTransform { scale, offset: ((viewport.size / 2.0 - centre * scale) / step).round() * step, viewport }
    }
}

fn room(state: &GameState) -> Area {
    state.room_in_view().unwrap_or(state.level().terrain().bounds())
}

/// Where a part, such as a director, wants the camera.
fn focus(state: &GameState) -> Option<Vec2> {
    let focuses = state.active().iter().filter_map(|entity| (state.level().part(entity.id).appearance.focus)(entity));
    focuses.min_by_key(|focus| focus.to_array()).map(pixels)
}

/// What must be seen: the guy and a margin, as far as the room goes. As he leaves it, the margin grows back. He isn't
/// followed down a pit.
fn surroundings(guy: Rect, room: Vec2, is_over_a_room: bool, viewport: Viewport, scale: Vec2) -> Rect {
    // A terminal's first and last lines are text, which would hide him.
    let beyond = if viewport.medium == Medium::Pixels { Vec2::ZERO } else { vec2(0.0, Text::CELL.y) / scale };
    let overshoot = (guy.max - room).max(Vec2::ZERO) * vec2(1.0, f32::from(is_over_a_room));
    let least = 2.0 * guy.min.min(Vec2::ZERO) - beyond;
    let most = room + 2.0 * overshoot + beyond;
    Rect { min: (guy.min - MARGIN / scale).clamp(least, most), max: (guy.max + MARGIN / scale).clamp(least, most) }
}

/// The nearest place to `centre` from which a view of twice `half` shows all of `wanted`, or else its middle.
fn showing(wanted: Rect, centre: Vec2, half: Vec2) -> Vec2 {
    centre.clamp((wanted.max - half).min(wanted.centre()), (wanted.min + half).max(wanted.centre()))
}

/// `centre` kept `half` a view from both ends of a level of `length`, with no jolt on reaching the limit.
fn within(centre: f32, half: f32, length: f32) -> f32 {
    let freedom = (length / 2.0 - half).max(0.0);
    let (away, ease) = ((centre - length / 2.0).abs(), EASE.min(freedom));
    let eased = (away - freedom + ease).clamp(0.0, 2.0 * ease);
    let allowed = (away.min(freedom + ease) - eased * eased / (4.0 * ease).max(f32::EPSILON)).min(freedom);
    length / 2.0 + allowed.copysign(centre - length / 2.0)
}

/// A level that fits the view is shown whole, and a low or a narrow one is enlarged to fill it.
fn zoom(level: Vec2, viewport: Viewport) -> Vec2 {
    let fit = viewport.size / level;
    match viewport.medium {
        // A small page has large units, for the sake of its text. It needs all the view that it can get.
        Medium::Pixels if viewport.size.cmplt(Viewport::SMALLEST_WINDOW).any() => {
            let fits_at_full_size = (viewport.size / (level + 16.0)).min_element() >= 1.0;
            Vec2::splat(if fits_at_full_size { 1.0 } else { 2.0 / 3.0 })
        }
        Medium::Pixels => {
            let with_a_margin = (viewport.size / (level + 16.0)).min_element().min(2.0);
            let zoom = if fit.min_element() >= 1.0 { with_a_margin } else { fit.y.min(1.5).max(fit.x.min(1.25)) };
            Vec2::splat((zoom.max(1.0) * 4.0).floor() / 4.0)
        }
        // At least three blocks to a tile, and about 30 x 17 tiles in view.
        Medium::Blocks => {
            Vec2::splat(((viewport.size / vec2(480.0, 272.0)).min_element() * 2.0).floor().max(3.0) / 2.0)
        }
        Medium::Glyphs => Text::CELL / 16.0,
    }
}

/// Takes the level's pixels to the picture's units.
#[derive(Clone, Copy, Debug)]
pub struct ViewTransform {
    /// The picture's units in one of the level's pixels. The two differ only for glyphs.
    pub scale: Vec2,
    /// Where the level's top left corner is in the picture.
    pub offset: Vec2,
    /// What is being filled.
    pub viewport: Viewport,
}

impl ViewTransform {
    /// Where a point of the level is in the picture.
    pub fn point(self, point: Vec2) -> Vec2 {
        point * self.scale + self.offset
    }

    /// Where a rectangle of the level is in the picture.
    pub fn rect(self, rect: Rect) -> Rect {
        Rect { min: self.point(rect.min), max: self.point(rect.max) }
    }

    /// What can be seen of the level, in its pixels.
    pub fn visible_rect(self) -> Rect {
        Rect { min: -self.offset / self.scale, max: (self.viewport.size - self.offset) / self.scale }
    }

    /// The same in units.
    pub fn visible_area(self) -> Area {
        let Rect { min, max } = self.visible_rect();
        Area { min: (min * PIXEL as f32).floor().as_ivec2(), max: (max * PIXEL as f32).ceil().as_ivec2() }
    }
}
