//! The heads-up display: the coins, lives, time, level name and help that are written over a level in play.
//!
//! Positions here are anchors, which are fractions of the screen's size: `(0, 0)` is its top left corner, and `(0.5,
//! 1)` is the middle of its bottom edge.

use glam::{Vec2, vec2};

use crate::engine::{Color, Medium, Picture, Rect, Text, Viewport};
use crate::rules::{GameState, TICKS_PER_SECOND};
use crate::screens::shared::colors::DIM;
use crate::screens::shared::context::Context;
use crate::screens::shared::key_help::{self, KeyHelp};
use crate::screens::shared::run::Run;
use crate::show::text_box::{AvoidedArea, TextBox, text_boxes_in};

/// How long the level's name is shown at the start of a run.
const LEVEL_NAME_TICKS: u32 = 5 * TICKS_PER_SECOND / 2;
/// The longest line of the display, in characters.
const MAX_COLUMNS: usize = 76;

pub const TOP_LEFT: Vec2 = Vec2::ZERO;
pub const TOP_RIGHT: Vec2 = Vec2::X;
pub const BOTTOM_CENTRE: Vec2 = vec2(0.5, 1.0);
const TOP_CENTRE: Vec2 = vec2(0.5, 0.0);
const BOTTOM_RIGHT: Vec2 = Vec2::ONE;

/// Everything that the heads-up display shows about a run.
pub struct Hud<'a> {
    pub run: &'a Run,
    /// The lives left, in a three-lives run.
    pub lives: Option<u32>,
    pub is_rewinding: bool,
    pub is_assisted: bool,
    pub began_at_start: bool,
}

impl Hud<'_> {
    /// Draws the counters, the level's name during the first seconds of a run, and any help about keys.
    pub fn draw(&self, picture: &mut Picture, context: &Context, viewport: Viewport) {
        let state = &self.run.state;
        let palette = self.run.palette();
        let controls = &context.page_layout.touch_controls;
        if self.is_rewinding {
            draw_rewind_effect(picture, state, viewport);
        }
        draw_counter(picture, viewport, &self.coins_and_lives(), palette.gold, TOP_LEFT, controls);
        if !palette.is_plain() {
            draw_counter(picture, viewport, &self.clock(viewport.medium), palette.guy, TOP_RIGHT, controls);
        }

        let level_name = &state.level().spec().name;
        if state.tick() < LEVEL_NAME_TICKS && self.began_at_start && !self.is_rewinding && !level_name.is_empty() {
            draw_movable_label(picture, viewport, level_name, palette.guy, TOP_CENTRE, controls);
        }
        if state.is_in_cutscene() && !self.is_rewinding {
            let help = KeyHelp::SkipCutscene { key: key_help::confirm_key_name(context) };
            draw_movable_label(picture, viewport, &help.to_string(), DIM, BOTTOM_RIGHT, controls);
        } else if context.input.sticky_keys.is_some() {
            draw_label(picture, viewport, &key_help::sticky_keys_help(state, context).join("\n"), DIM, BOTTOM_CENTRE);
        }
    }

    /// Formats the counts of coins and lives. Each is left out if the level or the mode has none.
    fn coins_and_lives(&self) -> String {
        let state = &self.run.state;
        let mut counts = Vec::new();
        if state.level().coins() > 0 {
            counts.push(format!("coins {}/{}", state.coins(), state.level().coins()));
        }
        if let Some(lives) = self.lives {
            counts.push(format!("lives {lives}"));
        }
        counts.join("  ")
    }

    /// Formats the run's time, with a `*` if the run is assisted, as by rewind or a slower game speed. A window shows
    /// tenths of a second, because hundredths would be a blur. A terminal shows whole seconds, so that it has less to
    /// redraw.
    fn clock(&self, medium: Medium) -> String {
        let mut clock = self.run.time().to_string();
        let dropped_characters = if medium == Medium::Pixels { "0".len() } else { ".00".len() };
        clock.truncate(clock.len() - dropped_characters);
        if self.is_assisted {
            clock.push('*');
        }
        clock
    }
}

/// Draws `text` in a box at `anchor`, which is a fraction of the screen's size.
pub fn draw_label(picture: &mut Picture, viewport: Viewport, text: &str, color: Color, anchor: Vec2) {
    TextBox::new(viewport, MAX_COLUMNS, [(text, color)]).draw(picture, anchor_point(viewport, anchor), anchor);
}

/// Draws `text` in a box near `anchor`, which is a fraction of the screen's size. The box moves aside for other boxes
/// and for the touch `controls`.
fn draw_movable_label(
    picture: &mut Picture,
    viewport: Viewport,
    text: &str,
    color: Color,
    anchor: Vec2,
    controls: &[Rect],
) {
    let text_box = TextBox::new(viewport, MAX_COLUMNS, [(text, color)]);
    let avoided = AvoidedArea::boxes_and_touch_controls(picture, controls);
    text_box.draw_avoiding(picture, anchor_point(viewport, anchor), anchor, &avoided);
}

/// Draws a counter in the top left or top right `corner`. At the right, it goes to the left of any touch `controls`
/// there. It is left out if it would cover another box of text, such as a sign.
fn draw_counter(picture: &mut Picture, viewport: Viewport, text: &str, color: Color, corner: Vec2, controls: &[Rect]) {
    if text.is_empty() {
        return;
    }
    let text_box = TextBox::new(viewport, MAX_COLUMNS, [(text, color)]);
    let mut area = text_box.area(anchor_point(viewport, corner), corner);
    if corner == TOP_RIGHT {
        let right_half_of_line = Rect { min: vec2(viewport.size.x / 2.0, area.min.y), ..area };
        let in_the_way = controls.iter().filter(|control| control.overlaps(right_half_of_line));
        if let Some(leftmost) = in_the_way.map(|control| control.min.x).reduce(f32::min) {
            area = area.moved(vec2((leftmost - 4.0 - area.max.x).floor(), 0.0));
        }
    }
    if !text_boxes_in(picture).any(|other| other.overlaps(area)) {
        text_box.draw_in(picture, area);
    }
}

/// Converts `anchor`, a fraction of the screen's size, to a point. In a window, the point keeps a margin from the
/// edges.
fn anchor_point(viewport: Viewport, anchor: Vec2) -> Vec2 {
    let margin = if viewport.medium == Medium::Pixels { 6.0 } else { 0.0 };
    (viewport.size - 2.0 * margin) * anchor + margin
}

/// Makes the picture look like a video tape being rewound, with a blue tint, moving scan lines and a "rewind" label.
pub fn draw_rewind_effect(picture: &mut Picture, state: &GameState, viewport: Viewport) {
    if viewport.medium == Medium::Pixels {
        picture.fill(viewport.area(), Color::hex(0x3050a0).faded(0.22));
        for line in 0..3 {
            let y = (state.tick() as f32 * 1.5 + line as f32 * viewport.size.y / 3.0) % viewport.size.y;
            picture.fill(Rect::new(0.0, y, viewport.size.x, 2.0), Color::WHITE.faded(0.1));
        }
    }
    picture.write(Text::centred(vec2(viewport.size.x / 2.0, 24.0), "<< rewind", Color::WHITE, 1.0));
}
