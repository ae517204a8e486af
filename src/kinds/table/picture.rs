//! Draws a thing whose kind is a table. Its shape and its colour are chosen there, and the rest follows from its state: a
//! solid that is open is an outline, spikes that don't hurt are drawn in, and a thing shakes just before its timer changes it.

use std::sync::Arc;

use glam::{IVec2, Vec2, vec2};

use super::states::State;
use super::traits::Traits;
use super::update::{FLAGS, HAS_WARPED, Machine};
use crate::engine::{Color, Rect};
use crate::kinds::icon;
use crate::kinds::tag::Tag;
use crate::rules::{Buttons, Entity, Palette, Pen, Scene, Solidity};

/// The first is the default.
pub const SHAPES: [&str; 11] =
    ["box", "ball", "blob", "wings", "spiny", "spikes", "brick", "prize", "cannon", "lever", "crown"];

/// For how long a thing shakes before a timer makes it hurt or stop being solid.
const WARNING_SECONDS: f32 = 0.4;
const QUESTION_MARK: &[&str] = &[".###.", "#...#", "...#.", "..#..", ".....", "..#.."];

/// The colour of a thing.
#[derive(Clone, Copy)]
pub enum Paint {
    /// It follows from the thing's tag, or from what its state does.
    Automatic,
    Fixed(Color),
    Gold,
}

impl Paint {
    pub fn names() -> impl Iterator<Item = &'static str> {
        Tag::color_names().chain(["gold", "yellow"])
    }

    pub fn parse(text: &str) -> Option<Self> {
        let name = text.trim().to_lowercase();
        if let Some(digits) = name.strip_prefix('#') {
            let is_code = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            return u32::from_str_radix(digits, 16).ok().filter(|_| is_code).map(|code| Self::Fixed(Color::hex(code)));
        }
        match name.as_str() {
            "" => Some(Self::Automatic),
            "gold" | "yellow" => Some(Self::Gold),
            _ if Self::names().any(|known| known == name) => Some(Self::Fixed(Tag { name }.color(&Palette::ALL[0]))),
            _ => None,
        }
    }
}

/// All that is needed to draw one body.
pub struct Look {
    shape: &'static str,
    paint: Paint,
    tag: Tag,
    machine: Arc<Machine>,
}

impl Look {
    pub fn new(traits: &Traits, machine: Arc<Machine>) -> Self {
        let paint = Paint::parse(&traits.color).unwrap_or(Paint::Automatic);
        Self { shape: traits.shape, paint, tag: Tag { name: traits.tag.clone() }, machine }
    }

    fn color_in(&self, state: &State, palette: &Palette) -> Color {
        let can_hurt = self.machine.states.iter().any(|state| state.hurts);
        match self.paint {
            Paint::Fixed(color) => color,
            Paint::Gold => palette.gold,
            Paint::Automatic if state.hurts => palette.danger,
            Paint::Automatic if can_hurt => palette.danger.mix(palette.guy, 0.6),
            Paint::Automatic if !self.tag.name.is_empty() => self.tag.color(palette),
            Paint::Automatic if self.machine.is_solid => palette.edge,
            Paint::Automatic => palette.accent,
        }
    }

    /// Returns whether the timer of `state`, which began `age` seconds ago, is about to change it for the worse.
    fn is_warning(&self, state: &State, age: f32) -> bool {
        let Some((seconds, next)) = state.timer() else { return false };
        let next = next.map(|index| &self.machine.states[index]);
        let gives_way = state.solidity != Solidity::None && next.is_none_or(|next| next.solidity == Solidity::None);
        let turns_harmful = !state.hurts && next.is_some_and(|next| next.hurts);
        (gives_way || turns_harmful) && age > seconds as f32 - WARNING_SECONDS
    }
}

pub fn draw(entity: &Entity, look: &Look, pen: &mut Pen) {
    let Some(state) = look.machine.state_of(entity) else { return };
    let has_warped = entity.memo[FLAGS] & HAS_WARPED != 0;
    let mut body = pen.body(&Entity { moved: if has_warped { IVec2::ZERO } else { entity.moved }, ..*entity });
    let age = pen.age(entity.since);
    if look.is_warning(state, age) {
        body = body.moved(vec2((age * 70.0).sin(), 0.0));
    }
    let color = look.color_in(state, &pen.palette);
    if look.machine.is_solid && entity.solidity == Solidity::None && !state.hurts {
        return pen.outline(body.grown(-1.0), 1.0, color.mix(pen.palette.guy, 0.3).faded(0.7));
    }
    let forward = f32::from(entity.facing);
    match look.shape {
        "ball" => draw_ball(body, color, pen),
        "blob" => draw_creature(body, forward, color, pen),
        "wings" => draw_winged(body, forward, color, pen),
        "spiny" => {
            draw_spikes(body.part(0.0, -0.2, 1.0, 0.55), pen.palette.guy, pen);
            draw_creature(body.part(0.0, 0.25, 1.0, 0.75), forward, color, pen);
        }
        "crown" => {
            draw_spikes(Rect::around(vec2(body.centre().x, body.min.y - 2.0), vec2(15.0, 6.0)), pen.palette.gold, pen);
            draw_creature(body, forward, color, pen);
        }
        "spikes" => {
            draw_spikes(if state.hurts { body } else { body.part(0.0, 0.7, 1.0, 0.3) }, color, pen);
            pen.fill(Rect { min: body.min.with_y(body.max.y - 1.5), ..body }, color.mix(pen.palette.ground, 0.5));
        }
        "brick" => draw_brick(body, color, pen),
        "prize" => draw_prize(body, !state.exits.is_empty(), color, pen),
        "cannon" => draw_cannon(body, forward, color, pen),
        "lever" => draw_lever(body, Scene::new(pen.state, Buttons::NONE).is_tag_set(&look.tag.name), color, pen),
        _ => draw_box(body, entity.solidity, &look.tag, color, pen),
    }
}

fn draw_box(body: Rect, solidity: Solidity, tag: &Tag, color: Color, pen: &mut Pen) {
    if solidity == Solidity::OneWay {
        pen.fill(body, color.faded(0.25));
        return pen.fill(Rect { max: body.max.with_y(body.max.y.min(body.min.y + 3.0)), ..body }, color);
    }
    pen.fill(body, color.mix(pen.palette.ground, 0.45));
    pen.outline(body, 1.5, color);
    if let Some(symbol) = tag.symbol().filter(|_| body.size().min_element() >= 12.0) {
        icon::draw(symbol, body.centre(), 1.5, color, pen);
    }
}

fn draw_ball(body: Rect, color: Color, pen: &mut Pen) {
    pen.fill(body.part(0.2, 0.0, 0.6, 1.0), color);
    pen.fill(body.part(0.0, 0.2, 1.0, 0.6), color);
    pen.fill(body.part(0.1, 0.1, 0.8, 0.8), color);
    pen.fill(body.part(0.25, 0.2, 0.22, 0.22), color.mix(pen.palette.guy, 0.7));
}

/// Draws a rounded body with two eyes, which look `forward`.
fn draw_creature(body: Rect, forward: f32, color: Color, pen: &mut Pen) {
    pen.fill(body.part(0.12, 0.0, 0.76, 0.3), color);
    pen.fill(body.part(0.0, 0.18, 1.0, 0.82), color);
    let unit = body.size().x / 14.0;
    for side in [-1.0, 1.0] {
        let eye = body.centre() + vec2(2.0 * forward + 2.5 * side, -1.0) * unit;
        pen.fill(Rect::around(eye, vec2(3.0, 3.5) * unit), pen.palette.guy);
        pen.fill(Rect::around(eye + vec2(0.7 * forward, 0.3) * unit, vec2(1.6, 2.2) * unit), pen.palette.ground);
    }
}

fn draw_winged(body: Rect, forward: f32, color: Color, pen: &mut Pen) {
    let lift = (pen.clock() * 16.0).sin() * 0.25;
    let wing_color = color.mix(pen.palette.guy, 0.45);
    for (root, tip) in [(-0.2, -0.4), (0.9, 1.15)] {
        pen.fill(body.part(root, 0.2 - lift / 2.0, 0.3, 0.35), wing_color);
        pen.fill(body.part(tip, 0.05 - lift, 0.25, 0.3), wing_color);
    }
    draw_creature(body, forward, color, pen);
}

/// Fills `area` with a row of spikes that point up.
fn draw_spikes(area: Rect, color: Color, pen: &mut Pen) {
    let count = (area.size().x / 5.0).round().max(1.0);
    for index in 0..count as u32 {
        let spike = area.part(index as f32 / count, 0.0, 1.0 / count, 1.0);
        for (top, width) in [(0.0, 0.25), (0.33, 0.6), (0.66, 1.0)] {
            pen.fill(spike.part((1.0 - width) / 2.0, top, width, 1.0 - top), color);
        }
    }
}

fn draw_brick(body: Rect, color: Color, pen: &mut Pen) {
    pen.fill(body, color.mix(pen.palette.ground, 0.75));
    for (left, top, width) in [(0.0, 0.0, 0.5), (0.5, 0.0, 0.5), (0.0, 0.5, 0.25), (0.25, 0.5, 0.5), (0.75, 0.5, 0.25)]
    {
        pen.fill(body.part(left, top, width, 0.5).grown(-0.5), color.mix(pen.palette.ground, 0.15 + 0.3 * top));
    }
}

/// Draws a block with a question mark if it `is_full`, and otherwise a dull one.
fn draw_prize(body: Rect, is_full: bool, color: Color, pen: &mut Pen) {
    let color = if is_full { color } else { color.mix(pen.palette.ground, 0.6) };
    pen.fill(body, color);
    pen.outline(body, 1.0, color.mix(pen.palette.ground, 0.5));
    if is_full {
        icon::draw(QUESTION_MARK, body.centre(), body.size().min_element() / 9.0, pen.palette.ground, pen);
    }
}

fn draw_cannon(body: Rect, forward: f32, color: Color, pen: &mut Pen) {
    let dark = color.mix(pen.palette.ground, 0.65);
    pen.fill(body.part(0.1, 0.7, 0.8, 0.3), dark);
    pen.fill(body.part(0.0, 0.0, 1.0, 0.8), dark);
    pen.outline(body.part(0.0, 0.0, 1.0, 0.8), 1.0, color);
    let muzzle = if forward > 0.0 { 0.78 } else { -0.06 };
    pen.fill(body.part(muzzle, -0.05, 0.28, 0.9), color);
    pen.fill(body.part(muzzle + 0.07, 0.2, 0.14, 0.4), pen.palette.danger);
}

/// Draws a lever that leans to the right if it `is_on`, and otherwise to the left.
fn draw_lever(body: Rect, is_on: bool, color: Color, pen: &mut Pen) {
    let pivot = vec2(body.centre().x, body.max.y - 3.0);
    let handle = vec2(if is_on { 0.35 } else { -0.35 }, -0.6) * body.size();
    for step in 0..6 {
        pen.fill(Rect::around(pivot + handle * step as f32 / 6.0, Vec2::splat(2.0)), pen.palette.guy);
    }
    pen.fill(Rect::around(pivot + handle, Vec2::splat(5.0)), color);
    pen.fill(body.part(0.1, 0.75, 0.8, 0.25), color.mix(pen.palette.ground, 0.35));
}
