//! Lines of text in a box.

use glam::{Vec2, vec2};
use unicode_width::UnicodeWidthStr;

use crate::engine::{Color, Medium, Picture, Rect, Text, Viewport, printable};

/// Behind text, so that it can be read over anything.
pub const INK: Color = Color([10, 12, 22, 215]);

/// Text that has been broken into lines to fit a viewport.
pub struct TextBox {
    lines: Vec<(String, Color)>,
    viewport: Viewport,
}

impl TextBox {
    /// Each paragraph in its colour, wrapped to at most `columns`. What won't fit the viewport is cut.
    pub fn new<'a>(viewport: Viewport, columns: usize, paragraphs: impl IntoIterator<Item = (&'a str, Color)>) -> Self {
        let space = (viewport.size / Text::CELL).as_uvec2();
        let columns = columns.min((space.x as usize).saturating_sub(4)).max(1);
        let mut lines = Vec::new();
        for (text, color) in paragraphs {
            let text = printable(&text[..text.floor_char_boundary(4096)]);
            lines.extend(textwrap::wrap(&text, columns).into_iter().map(|line| (line.into_owned(), color)));
        }
        lines.truncate(space.y as usize);
        Self { lines, viewport }
    }

    /// From line to line, round the text, and between the places that it can have.
    fn spacing(&self) -> (f32, Vec2, Vec2) {
        let fine = self.viewport.medium == Medium::Pixels;
        if fine { (12.0, vec2(6.0, 3.0), Vec2::splat(0.5)) } else { (16.0, vec2(8.0, 0.0), Text::CELL) }
    }

    pub fn size(&self) -> Vec2 {
        let ((pitch, margin, _), widest) = (self.spacing(), self.lines.iter().map(|(line, _)| line.width()).max());
        widest.map_or(Vec2::ZERO, |it| vec2(it as f32 * Text::CELL.x, self.lines.len() as f32 * pitch) + 2.0 * margin)
    }

    /// Its box with `anchor`, a fraction of its size, at `point`, and moved if need be to stay in view.
    pub fn area(&self, point: Vec2, anchor: Vec2) -> Rect {
        let ((_, _, step), size) = (self.spacing(), self.size());
        let corner = ((point - size * anchor).min(self.viewport.size - size).max(Vec2::ZERO) / step).floor() * step;
        Rect { min: corner, max: corner + size }
    }

    /// Draws it there.
    pub fn draw(&self, picture: &mut Picture, point: Vec2, anchor: Vec2) {
        let ((pitch, margin, _), area) = (self.spacing(), self.area(point, anchor));
        picture.fill(area, INK);
        for (row, (line, color)) in self.lines.iter().enumerate() {
            let at = area.min + margin + vec2(0.0, row as f32 * pitch + (pitch - Text::CELL.y) / 2.0);
            picture.write(Text::new(at, line, *color));
        }
    }
}
