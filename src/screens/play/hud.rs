//! What is written over a level in play: coins, time, lives, its name, and a line of help.

use glam::{Vec2, vec2};

use crate::engine::{Color, Medium, Picture, Rect, Text, Viewport};
use crate::rules::{GameState, TICKS_PER_SECOND};
use crate::screens::shared::colors::DIM;
use crate::screens::shared::context::Context;
use crate::screens::shared::key_help as help;
use crate::screens::shared::run::Run;
use crate::screens::shared::stopwatch;
use crate::show::text_box::{Obstacle, TextBox, boxes_in};

const NAME_TICKS: u32 = 5 * TICKS_PER_SECOND / 2;

pub struct Hud<'a> {
    pub run: &'a Run,
    pub lives: Option<u32>,
    pub rewinding: bool,
    pub assisted: bool,
    pub from_start: bool,
}

impl Hud<'_> {
    pub fn draw(&self, picture: &mut Picture, context: &Context, viewport: Viewport) {
        let (state, level) = (&self.run.state, self.run.state.level());
        let palette = &level.spec().look.palette;
        if self.rewinding {
            rewinding(picture, state, viewport);
        }
        let controls = &context.page.touch_controls;
        let coins = (level.coins() > 0).then(|| format!("coins {}/{}", state.coins(), level.coins()));
        let counts: Vec<String> = coins.into_iter().chain(self.lives.map(|lives| format!("lives {lives}"))).collect();
        counter(picture, viewport, &counts.join("  "), palette.gold, Vec2::ZERO, controls);
        if !palette.is_plain() {
            let mut time = stopwatch::display(self.run.time());
            // Hundredths are a blur, and a terminal would have to write them in every frame.
            time.truncate(time.len() - if viewport.medium == Medium::Pixels { 1 } else { 3 });
            let time = format!("{time}{}", if self.assisted { "*" } else { "" });
            counter(picture, viewport, &time, palette.guy, Vec2::X, controls);
        }
        let mut corner = |text: &str, color, anchor| {
            let text_box = TextBox::new(viewport, 76, [(text, color)]);
            let obstacles = Obstacle::of_boxes_and_controls(picture, controls);
            text_box.draw_in(picture, text_box.place(edge(viewport, anchor), anchor, &obstacles).area);
        };
        if state.tick() < NAME_TICKS && self.from_start && !self.rewinding && !level.spec().name.is_empty() {
            corner(&level.spec().name, palette.guy, vec2(0.5, 0.0));
        }
        if state.is_in_cutscene() && !self.rewinding {
            let key = if context.hands.is_touch {
                "JUMP"
            } else if context.hands.is_on_a_pad() {
                "South"
            } else {
                "Enter"
            };
            corner(&format!("[{key}] skips"), DIM, Vec2::ONE);
        } else if context.hands.sticky.is_some() {
            label(picture, viewport, &help::sticky_lines(state, context), DIM, vec2(0.5, 1.0));
        }
    }
}

/// One line at an edge of the screen. `anchor` is the place, in fractions of the screen.
pub fn label(picture: &mut Picture, viewport: Viewport, text: &str, color: Color, anchor: Vec2) {
    if !text.is_empty() {
        TextBox::new(viewport, 76, [(text, color)]).draw(picture, edge(viewport, anchor), anchor);
    }
}

/// A label in a top corner, beside any touch controls there. It gives way to a sign that has no room elsewhere.
fn counter(picture: &mut Picture, viewport: Viewport, text: &str, color: Color, anchor: Vec2, controls: &[Rect]) {
    let text_box = TextBox::new(viewport, 76, [(text, color)]);
    let mut area = text_box.area(edge(viewport, anchor), anchor);
    let top_line = Rect { min: vec2(viewport.size.x / 2.0, area.min.y), ..area };
    let leftmost = controls.iter().filter(|control| control.overlaps(top_line)).map(|it| it.min.x).reduce(f32::min);
    if let Some(left) = leftmost.filter(|_| anchor == Vec2::X) {
        area = area.moved(vec2((left - 4.0 - area.max.x).floor(), 0.0));
    }
    if !text.is_empty() && !boxes_in(picture).any(|taken| taken.overlaps(area)) {
        text_box.draw_in(picture, area);
    }
}

/// The point at `anchor`, in fractions of the screen less its margin.
fn edge(viewport: Viewport, anchor: Vec2) -> Vec2 {
    let margin = if viewport.medium == Medium::Pixels { 6.0 } else { 0.0 };
    (viewport.size - 2.0 * margin) * anchor + margin
}

/// The look of a tape running backward.
pub fn rewinding(picture: &mut Picture, state: &GameState, viewport: Viewport) {
    if viewport.medium == Medium::Pixels {
        picture.fill(viewport.area(), Color::hex(0x3050a0).faded(0.22));
        for line in 0..3 {
            let y = (state.tick() as f32 * 1.5 + line as f32 * viewport.size.y / 3.0) % viewport.size.y;
            picture.fill(Rect::new(0.0, y, viewport.size.x, 2.0), Color::WHITE.faded(0.1));
        }
    }
    picture.write(Text::centred(vec2(viewport.size.x / 2.0, 24.0), "<< rewind", Color::WHITE, 1.0));
}
