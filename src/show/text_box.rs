//! Lines of text in a box.

use glam::{Vec2, vec2};
use unicode_width::UnicodeWidthStr;

use crate::engine::{Color, Drawable, Medium, Picture, Rect, Text, Viewport, printable};

/// Behind text, so that it can be read over anything.
pub const INK: Color = Color([10, 12, 22, 215]);

/// Only so many obstacles are looked at, since the work grows with their cube.
const MOST_BOXES: usize = 12;

/// Breaks `text` into lines of at most `columns`, but not at a no-break space.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let text = printable(text);
    textwrap::wrap(&text, columns.max(1)).into_iter().map(|line| line.replace('\u{a0}', " ")).collect()
}

/// Something that a box of text should not cover.
pub struct Obstacle {
    pub area: Rect,
    /// The cost of covering one square unit of it.
    pub weight: f32,
}

impl Obstacle {
    /// The boxes of text that `picture` already has, and the touch controls.
    pub fn of_boxes_and_controls(picture: &Picture, controls: &[Rect]) -> Vec<Self> {
        let mut obstacles = Self::of_controls(controls);
        obstacles.extend(boxes_in(picture).take(MOST_BOXES).map(|area| Self { area: area.grown(2.0), weight: 20.0 }));
        obstacles
    }

    pub fn of_controls(controls: &[Rect]) -> Vec<Self> {
        controls.iter().map(|area| Self { area: area.grown(2.0), weight: 50.0 }).collect()
    }
}

/// Where `picture` has boxes of text.
pub fn boxes_in(picture: &Picture) -> impl Iterator<Item = Rect> {
    picture.shapes.iter().filter_map(|shape| if let Drawable::Rect(area, INK) = shape { Some(*area) } else { None })
}

/// A place for a box, and the cost of what it covers there.
pub struct Place {
    pub area: Rect,
    pub cost: f32,
}

/// Text that has been broken into lines to fit a viewport.
pub struct TextBox {
    lines: Vec<(String, Color)>,
    viewport: Viewport,
}

impl TextBox {
    /// Each paragraph in its colour, wrapped to at most `columns`.
    pub fn new<'a>(viewport: Viewport, columns: usize, paragraphs: impl IntoIterator<Item = (&'a str, Color)>) -> Self {
        let space = (viewport.size / Text::CELL).as_uvec2();
        let columns = columns.min((space.x as usize).saturating_sub(4)).max(1);
        let mut lines = Vec::new();
        for (text, color) in paragraphs {
            lines.extend(wrap(&text[..text.floor_char_boundary(4096)], columns).into_iter().map(|line| (line, color)));
        }
        Self { lines, viewport }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// If it has over `most_lines`, keeps only one page of them and that page's number. The numbers go round.
    pub fn page(mut self, most_lines: usize, number: usize) -> Self {
        if self.lines.len() > most_lines {
            let (count, color) = (self.lines.len().div_ceil(most_lines - 1), self.lines[0].1);
            let first = number % count * (most_lines - 1);
            self.lines = self.lines.into_iter().skip(first).take(most_lines - 1).collect();
            self.lines.push((format!("({}/{count})", number % count + 1), color));
        }
        self
    }

    /// The lines that fit the viewport.
    fn shown(&self) -> &[(String, Color)] {
        &self.lines[..self.lines.len().min((self.viewport.size.y / Text::CELL.y) as usize)]
    }

    /// From line to line, round the text, and between the places that it can have.
    fn spacing(&self) -> (f32, Vec2, Vec2) {
        let fine = self.viewport.medium == Medium::Pixels;
        if fine { (12.0, vec2(6.0, 3.0), Vec2::splat(0.5)) } else { (16.0, vec2(8.0, 0.0), Text::CELL) }
    }

    pub fn size(&self) -> Vec2 {
        let ((pitch, margin, _), widest) = (self.spacing(), self.shown().iter().map(|(line, _)| line.width()).max());
        widest.map_or(Vec2::ZERO, |it| vec2(it as f32 * Text::CELL.x, self.shown().len() as f32 * pitch) + 2.0 * margin)
    }

    /// Its box with `anchor`, a fraction of its size, at `point`, and moved if need be to stay in view.
    pub fn area(&self, point: Vec2, anchor: Vec2) -> Rect {
        let ((_, _, step), size) = (self.spacing(), self.size());
        let corner = ((point - size * anchor).min(self.viewport.size - size).max(Vec2::ZERO) / step).floor() * step;
        Rect { min: corner, max: corner + size }
    }

    /// Of the places that cover least of the `obstacles`, the nearest to [`area`](Self::area).
    pub fn place(&self, point: Vec2, anchor: Vec2, obstacles: &[Obstacle]) -> Place {
        let place = |area: Rect| {
            let covered = |other: Rect| (area.max.min(other.max) - area.min.max(other.min)).max(Vec2::ZERO);
            Place { area, cost: obstacles.iter().map(|it| covered(it.area).element_product() * it.weight).sum() }
        };
        let wanted = place(self.area(point, anchor));
        if wanted.cost == 0.0 {
            return wanted;
        }
        // Along each axis, the best place is the wanted one or is just beside an obstacle.
        let ((_, _, step), size, corner) = (self.spacing(), self.size(), wanted.area.min);
        let beside = |obstacle: &Obstacle| [obstacle.area.min - size, (obstacle.area.max / step).ceil() * step];
        let corners = obstacles.iter().flat_map(beside).chain([corner]);
        let corners = Vec::from_iter(corners.map(|corner| self.area(corner, Vec2::ZERO).min));
        let rank = |place: &Place| (place.cost.round(), place.area.min.distance_squared(corner));
        let mut best = wanted;
        for min in corners.iter().flat_map(|across| corners.iter().map(|down| vec2(across.x, down.y))) {
            let candidate = place(Rect { min, max: min + size });
            if rank(&candidate) < rank(&best) {
                best = candidate;
            }
        }
        best
    }

    /// Draws it in its [`area`](Self::area).
    pub fn draw(&self, picture: &mut Picture, point: Vec2, anchor: Vec2) {
        self.draw_in(picture, self.area(point, anchor));
    }

    pub fn draw_in(&self, picture: &mut Picture, area: Rect) {
        let (pitch, margin, _) = self.spacing();
        picture.fill(area, INK);
        for (row, (line, color)) in self.shown().iter().enumerate() {
            let at = area.min + margin + vec2(0.0, row as f32 * pitch + (pitch - Text::CELL.y) / 2.0);
            picture.write(Text::new(at, line, *color));
        }
    }
}
