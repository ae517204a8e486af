//! What a model wants shown, as plain data.

use std::sync::Arc;

use glam::{UVec2, Vec2, vec2};
use unicode_width::UnicodeWidthStr;

use super::{Color, Decals, Image, Rect, one_line};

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
pub enum Drawable {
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
    pub shapes: Vec<Drawable>,
}

impl Picture {
    /// A picture of one colour.
    pub fn new(background: Color) -> Self {
        Self { background, shapes: Vec::new() }
    }

    /// Adds a filled rectangle.
    #[inline]
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Drawable::Rect(rect, color));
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
        self.shapes.push(Drawable::Text(Box::new(text)));
    }

    /// Adds a frame from an image.
    pub fn add_sprite(&mut self, sprite: Sprite) {
        self.shapes.push(Drawable::Sprite(Box::new(sprite)));
    }

    /// Adds the shapes of `other`, enlarged by `scale` and then moved by `offset`.
    pub fn add_transformed(&mut self, other: Picture, scale: f32, offset: Vec2) {
        let placed = |rect: Rect| Rect { min: rect.min * scale + offset, max: rect.max * scale + offset };
        self.shapes.extend(other.shapes.into_iter().map(|mut shape| {
            match &mut shape {
                Drawable::Rect(rect, _) => *rect = placed(*rect),
                Drawable::Text(text) => (text.at, text.scale) = (text.at * scale + offset, text.scale * scale),
                Drawable::Sprite(sprite) => sprite.area = placed(sprite.area),
                Drawable::Decals(decals) => decals.place(scale, offset),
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

    /// The least size that a window has. Only a small page has less.
    pub(crate) const SMALLEST_WINDOW: Vec2 = vec2(480.0, 270.0);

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
