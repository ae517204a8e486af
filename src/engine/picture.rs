//! A description of what to draw, as plain data that any frontend can show.

use std::sync::Arc;

use glam::{UVec2, Vec2, vec2};
use unicode_width::UnicodeWidthStr;

use super::{Color, Decals, Image, Mesh, Rect, one_line};

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// The top left corner.
    pub at: Vec2,
    /// The text itself, which must hold no control characters.
    pub text: String,
    /// The colour of the letters.
    pub color: Color,
    /// The size, as a multiple of the ordinary size.
    pub scale: f32,
    /// Whether a terminal shows the text in bold.
    pub bold: bool,
}

impl Text {
    /// The space that one character takes at scale 1. In a terminal, this is one cell.
    pub const CELL: Vec2 = vec2(8.0, 16.0);

    /// Makes a line of text of the ordinary size, with its top left corner at `at`. Control characters are replaced.
    pub fn new(at: Vec2, text: &str, color: Color) -> Self {
        Self { at, text: one_line(text), color, scale: 1.0, bold: false }
    }

    /// Makes a line of text with its middle at `centre`, at `scale` times the ordinary size.
    pub fn centred(centre: Vec2, text: &str, color: Color, scale: f32) -> Self {
        let mut line = Self::new(centre, text, color);
        line.scale = scale;
        line.at = (centre - line.area().size() / 2.0).round();
        line
    }

    /// Returns the rectangle that the text takes up.
    pub fn area(&self) -> Rect {
        let size = Self::CELL * vec2(self.text.width() as f32, 1.0) * self.scale;
        Rect { min: self.at, max: self.at + size }
    }
}

/// A rectangle of an image, stretched over a rectangle of the picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    /// The whole image, such as a sprite sheet.
    pub image: Arc<Image>,
    /// The top left pixel of the part of the image to draw.
    pub corner: UVec2,
    /// The size of that part, in pixels.
    pub size: UVec2,
    /// Where in the picture to draw it.
    pub area: Rect,
    /// Whether left and right are swapped.
    pub mirrored: bool,
}

/// One item of a [`Picture`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Drawable {
    /// A filled rectangle.
    Rect(Rect, Color),
    /// A line of text.
    Text(Box<Text>),
    /// A part of an image.
    Sprite(Box<Sprite>),
    /// A batch of tiles from a map's art.
    Decals(Box<Decals>),
    /// Textured triangles.
    Mesh(Box<Mesh>),
}

/// A list of things to draw over a background colour.
///
/// ```
/// use boxhop::engine::{Color, Image, Picture, Rect};
/// use boxhop::glam::uvec2;
///
/// let mut picture = Picture::new(Color::BLACK);
/// picture.fill(Rect::new(1.0, 0.0, 1.0, 1.0), Color::WHITE);
/// assert_eq!(Image::from_picture(&picture, uvec2(2, 1), 1.0).pixels, [Color::BLACK, Color::WHITE]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// The colour behind everything.
    pub background: Color,
    /// What to draw, from back to front.
    pub shapes: Vec<Drawable>,
}

impl Picture {
    /// Makes a picture that is all one colour.
    pub fn new(background: Color) -> Self {
        Self { background, shapes: Vec::new() }
    }

    /// Adds a filled rectangle to the picture.
    #[inline]
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Drawable::Rect(rect, color));
    }

    /// Adds the outline of `rect` to the picture, as a line of the given width just inside the rectangle.
    pub fn outline(&mut self, rect: Rect, width: f32, color: Color) {
        let Rect { min, max } = rect;
        let size = rect.size();
        let side_height = size.y - 2.0 * width;
        self.fill(Rect::new(min.x, min.y, size.x, width), color);
        self.fill(Rect::new(min.x, max.y - width, size.x, width), color);
        self.fill(Rect::new(min.x, min.y + width, width, side_height), color);
        self.fill(Rect::new(max.x - width, min.y + width, width, side_height), color);
    }

    /// Adds a line of text to the picture.
    pub fn write(&mut self, text: Text) {
        self.shapes.push(Drawable::Text(Box::new(text)));
    }

    /// Adds a part of an image to the picture.
    pub fn add_sprite(&mut self, sprite: Sprite) {
        self.shapes.push(Drawable::Sprite(Box::new(sprite)));
    }

    /// Adds everything in `other` but its background to this picture, enlarged by `scale` and then moved by `offset`.
    pub fn add_transformed(&mut self, other: Picture, scale: f32, offset: Vec2) {
        let transform = |rect: Rect| Rect { min: rect.min * scale + offset, max: rect.max * scale + offset };
        self.shapes.reserve(other.shapes.len());
        for mut shape in other.shapes {
            match &mut shape {
                Drawable::Rect(rect, _) => *rect = transform(*rect),
                Drawable::Text(text) => {
                    text.at = text.at * scale + offset;
                    text.scale *= scale;
                }
                Drawable::Sprite(sprite) => sprite.area = transform(sprite.area),
                Drawable::Decals(decals) => decals.transform(scale, offset),
                Drawable::Mesh(mesh) => mesh.transform(scale, offset),
            }
            self.shapes.push(shape);
        }
    }
}

/// The space that a picture should fill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The size in the picture's units. A window is about 640 x 360, and each cell of a terminal is [`Text::CELL`].
    pub size: Vec2,
    /// How much detail the device can show.
    pub medium: Medium,
}

impl Viewport {
    /// The viewport of a window of the usual shape.
    pub const WINDOW: Self = Self { size: vec2(640.0, 360.0), medium: Medium::Pixels };

    /// The smallest size that a window's viewport can have. Only a small web page has less.
    pub(crate) const SMALLEST_WINDOW: Vec2 = vec2(480.0, 270.0);

    /// Returns the whole viewport as a rectangle.
    pub fn area(self) -> Rect {
        Rect { min: Vec2::ZERO, max: self.size }
    }
}

/// How much detail a device can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Medium {
    /// Real pixels, in a window or an image file.
    Pixels,
    /// A terminal's half-block characters, which act as square pixels 8 units wide.
    Blocks,
    /// A terminal's plain characters. Only text is shown.
    Glyphs,
}
