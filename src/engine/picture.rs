//! What a model wants shown, as plain data.

use std::sync::Arc;

use glam::{IVec2, IVec4, UVec2, Vec2, Vec4, Vec4Swizzles, vec2};
use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use super::{Color, Decals, Image};

/// An upright rectangle; y grows downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// From the top left corner and a size.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: vec2(x, y), max: vec2(x + width, y + height) }
    }

    /// From the middle and a size.
    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// Width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    pub fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// The same rectangle, `offset` away.
    pub fn moved(self, offset: Vec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// Larger by `margin` on every side; smaller if it is negative.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// A piece of this rectangle, given in fractions of it: `part(0.0, 0.0, 1.0, 0.5)` is the top half.
    pub fn part(self, x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: self.min + self.size() * vec2(x, y), max: self.min + self.size() * vec2(x + width, y + height) }
    }

    /// Whether `point` is inside.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// Whether the two share any area.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// The corners in a device's pixels, at most 2^22 from zero. Rounding edges, not sizes, leaves no seams.
    #[inline]
    pub fn pixels(self, scale: f32) -> (IVec2, IVec2) {
        // Added to this, a whole number within the limit shows in the low bits. That is far cheaper than four casts.
        const SHIFT: f32 = 1.5 * (1 << 23) as f32;
        const LIMIT: Vec4 = Vec4::splat((1 << 22) as f32);
        let edges = (Vec4::from((self.min, self.max)) * scale + 0.5).max(-LIMIT).min(LIMIT).floor() + SHIFT;
        let edges = IVec4::from(edges.to_array().map(|edge| edge.to_bits().wrapping_sub(SHIFT.to_bits()) as i32));
        (edges.xy(), edges.zw())
    }
}

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// The top left corner.
    pub at: Vec2,
    /// Holds no control characters.
    pub text: String,
    /// The letters' colour.
    pub color: Color,
    /// Times the ordinary size.
    pub scale: f32,
    /// Bold, in a terminal.
    pub bold: bool,
}

impl Text {
    /// The room that one character takes at scale 1. In a terminal it is one cell.
    pub const CELL: Vec2 = vec2(8.0, 16.0);

    /// Text of the ordinary size, from its top left corner.
    pub fn new(at: Vec2, text: &str, color: Color) -> Self {
        Self { at, text: one_line(text), color, scale: 1.0, bold: false }
    }

    /// Text with its middle at `centre`.
    pub fn centred(centre: Vec2, text: &str, color: Color, scale: f32) -> Self {
        let text = Self { scale, ..Self::new(centre, text, color) };
        Self { at: (centre - text.area().size() / 2.0).round(), ..text }
    }

    /// The room that it takes.
    pub fn area(&self) -> Rect {
        Rect { min: self.at, max: self.at + Self::CELL * vec2(self.text.width() as f32, 1.0) * self.scale }
    }
}

/// Whether it could command a terminal, end a line, or turn the direction of writing.
fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with every control character but the newline made visible, so that it can't command a terminal.
pub fn printable(text: &str) -> String {
    let shown = |character: char| match character {
        '\t' => ' ',
        '\n' => '\n',
        _ if is_control(character) => '\u{fffd}',
        _ => character,
    };
    text.chars().map(shown).collect()
}

/// [`printable`], and on one line, so that it can't pass for a line of the program's own.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

/// JSON or TOML with every control character but the tab and the newline as an escape, which means the same.
pub fn escaped(code: &str) -> String {
    let mut escaped = String::with_capacity(code.len());
    for character in code.chars() {
        match is_control(character) && !matches!(character, '\t' | '\n') {
            true => escaped += &format!("\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    escaped
}

/// A piece of an image, stretched over a rectangle.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    /// The whole sheet.
    pub image: Arc<Image>,
    /// The piece's top left pixel.
    pub corner: UVec2,
    /// The piece's size in pixels.
    pub size: UVec2,
    /// Where it goes.
    pub area: Rect,
    /// Whether left and right are swapped.
    pub mirrored: bool,
}

/// One thing to draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A filled rectangle.
    Rect(Rect, Color),
    /// A line of text.
    Text(Box<Text>),
    /// A frame from an image.
    Sprite(Box<Sprite>),
    /// Pieces of a map's art.
    Decals(Box<Decals>),
}

/// Shapes over a background, from back to front.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// The colour behind everything.
    pub background: Color,
    /// Later shapes cover earlier ones.
    pub shapes: Vec<Shape>,
}

impl Picture {
    /// A picture of one colour.
    pub fn new(background: Color) -> Self {
        Self { background, shapes: Vec::new() }
    }

    /// Adds a filled rectangle.
    #[inline]
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Shape::Rect(rect, color));
    }

    /// Adds a rectangle's outline, drawn inward.
    pub fn outline(&mut self, rect: Rect, width: f32, color: Color) {
        let (Rect { min, max }, size) = (rect, rect.size());
        self.fill(Rect::new(min.x, min.y, size.x, width), color);
        self.fill(Rect::new(min.x, max.y - width, size.x, width), color);
        self.fill(Rect::new(min.x, min.y + width, width, size.y - 2.0 * width), color);
        self.fill(Rect::new(max.x - width, min.y + width, width, size.y - 2.0 * width), color);
    }

    /// Adds a line of text.
    pub fn write(&mut self, text: Text) {
        self.shapes.push(Shape::Text(Box::new(text)));
    }

    /// Adds a frame from an image.
    pub fn stamp(&mut self, sprite: Sprite) {
        self.shapes.push(Shape::Sprite(Box::new(sprite)));
    }

    /// Adds the shapes of `other`, enlarged by `scale` and then moved by `offset`.
    pub fn place(&mut self, other: Picture, scale: f32, offset: Vec2) {
        let placed = |rect: Rect| Rect { min: rect.min * scale + offset, max: rect.max * scale + offset };
        self.shapes.extend(other.shapes.into_iter().map(|mut shape| {
            match &mut shape {
                Shape::Rect(rect, _) => *rect = placed(*rect),
                Shape::Text(text) => (text.at, text.scale) = (text.at * scale + offset, text.scale * scale),
                Shape::Sprite(sprite) => sprite.area = placed(sprite.area),
                Shape::Decals(decals) => decals.place(scale, offset),
            }
            shape
        }));
    }
}

/// The space that a picture fills.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// In the picture's units: about 640 x 360 in a window, and [`Text::CELL`] for each cell of a terminal.
    pub size: Vec2,
    /// What the picture will be made of.
    pub medium: Medium,
}

impl Viewport {
    /// A window of the usual shape.
    pub const WINDOW: Self = Self { size: vec2(640.0, 360.0), medium: Medium::Pixels };

    /// All of it, as a rectangle.
    pub fn area(self) -> Rect {
        Rect { min: Vec2::ZERO, max: self.size }
    }
}

/// How fine a picture the device can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Medium {
    /// A window or an image file.
    Pixels,
    /// A terminal's half blocks: squares 8 units wide.
    Blocks,
    /// A terminal's characters: only text shows.
    Glyphs,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_round_half_up_and_stop_at_the_limit() {
        let corners = |min, max| <[IVec2; 2]>::from(Rect { min, max }.pixels(2.0)).map(|corner| corner.to_array());
        assert_eq!(corners(vec2(-0.25, -0.3), vec2(0.25, 1000.2)), [[0, -1], [1, 2000]]);
        assert_eq!(corners(vec2(-1e9, f32::NEG_INFINITY), vec2(1e9, f32::INFINITY)), [[-1 << 22; 2], [1 << 22; 2]]);
    }
}
