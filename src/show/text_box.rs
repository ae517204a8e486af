//! Boxes of wrapped text, which can be placed so that they cover as little of importance as possible.

use glam::{Vec2, vec2};
use unicode_width::UnicodeWidthStr;

use crate::engine::{Color, Drawable, Medium, Picture, Rect, Text, Viewport, printable};

/// The dark background of a text box, which keeps its text readable over any picture. [`text_boxes_in`] recognises
/// boxes by this colour.
pub const BOX_BACKGROUND: Color = Color([10, 12, 22, 215]);

/// The most existing boxes that a new box tries to avoid. Placing a box takes time cubic in the number of areas to
/// avoid.
const MAX_AVOIDED_BOXES: usize = 12;
/// A paragraph is cut off after this many bytes, since no screen could show more.
const MAX_PARAGRAPH_BYTES: usize = 4096;

/// Breaks `text` into lines of at most `columns` characters. A no-break space is never used as a break.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let text = printable(text);
    let lines = textwrap::wrap(&text, columns.max(1));
    lines.iter().map(|line| line.replace('\u{a0}', " ")).collect()
}

/// Finds the areas of the text boxes that have already been drawn in `picture`.
pub fn text_boxes_in(picture: &Picture) -> impl Iterator<Item = Rect> {
    picture.shapes.iter().filter_map(|shape| match shape {
        Drawable::Rect(area, BOX_BACKGROUND) => Some(*area),
        _ => None,
    })
}

/// A part of the screen that a text box should not cover.
pub struct AvoidedArea {
    pub area: Rect,
    /// The cost of covering one square unit of the area.
    pub weight: f32,
}

impl AvoidedArea {
    /// Lists the areas of the `touch_controls` and of the text boxes that are already in `picture`, for a new text box
    /// to keep clear of. Covering a control costs more than covering a box.
    pub fn boxes_and_touch_controls(picture: &Picture, touch_controls: &[Rect]) -> Vec<Self> {
        let mut avoided = Self::touch_controls(touch_controls);
        for area in text_boxes_in(picture).take(MAX_AVOIDED_BOXES) {
            avoided.push(Self { area: area.grown(2.0), weight: 20.0 });
        }
        avoided
    }

    /// Lists the areas of the `touch_controls`, each with a small margin and a high cost for covering it.
    pub fn touch_controls(touch_controls: &[Rect]) -> Vec<Self> {
        touch_controls.iter().map(|area| Self { area: area.grown(2.0), weight: 50.0 }).collect()
    }
}

/// A possible position for a text box.
pub struct BoxPosition {
    pub area: Rect,
    /// The total cost of the avoided areas that the box would cover here.
    pub cost: f32,
}

impl BoxPosition {
    /// Computes the cost of putting a box at `area`: each overlap with an `avoided` area, times that area's weight.
    fn new(area: Rect, avoided: &[AvoidedArea]) -> Self {
        let mut cost = 0.0;
        for other in avoided {
            let overlap = (area.max.min(other.area.max) - area.min.max(other.area.min)).max(Vec2::ZERO);
            cost += overlap.element_product() * other.weight;
        }
        Self { area, cost }
    }
}

/// The measurements of a text box, which depend on whether it is drawn in a window or a terminal.
struct BoxMetrics {
    line_height: f32,
    /// The space between the text and the edge of the box.
    padding: Vec2,
    /// The box's corner is snapped to a multiple of this.
    grid: Vec2,
}

/// Coloured lines of text that have been wrapped to fit a viewport.
pub struct TextBox {
    lines: Vec<(String, Color)>,
    viewport: Viewport,
}

impl TextBox {
    /// Wraps each of the coloured `paragraphs` to at most `max_columns` characters, or fewer if the viewport is narrow.
    pub fn new(
        viewport: Viewport,
        max_columns: usize,
        paragraphs: impl IntoIterator<Item = (impl AsRef<str>, Color)>,
    ) -> Self {
        let screen_columns = (viewport.size.x / Text::CELL.x) as usize;
        let columns = max_columns.min(screen_columns.saturating_sub(4)).max(1);
        let mut lines = Vec::new();
        for (paragraph, color) in paragraphs {
            let text = paragraph.as_ref();
            for line in wrap(&text[..text.floor_char_boundary(MAX_PARAGRAPH_BYTES)], columns) {
                lines.push((line, color));
            }
        }
        Self { lines, viewport }
    }

    /// Returns the number of lines after wrapping.
    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Splits a box of more than `max_lines` into pages, and keeps only the page at `page_index`, with a last line such
    /// as "(2/3)". An index past the last page wraps around to the first. A shorter box is returned unchanged.
    pub fn page(mut self, max_lines: usize, page_index: usize) -> Self {
        if self.lines.len() <= max_lines {
            return self;
        }
        let lines_per_page = max_lines - 1;
        let page_count = self.lines.len().div_ceil(lines_per_page);
        let page_index = page_index % page_count;
        let (_, color) = self.lines[0];
        self.lines = self.lines.into_iter().skip(page_index * lines_per_page).take(lines_per_page).collect();
        self.lines.push((format!("({}/{page_count})", page_index + 1), color));
        self
    }

    /// Returns as many of the first lines as fit in the height of the viewport.
    fn visible_lines(&self) -> &[(String, Color)] {
        let screen_rows = (self.viewport.size.y / Text::CELL.y) as usize;
        &self.lines[..self.lines.len().min(screen_rows)]
    }

    /// Returns the box's measurements. In a terminal, they are all whole character cells.
    fn metrics(&self) -> BoxMetrics {
        if self.viewport.medium == Medium::Pixels {
            BoxMetrics { line_height: 12.0, padding: vec2(6.0, 3.0), grid: Vec2::splat(0.5) }
        } else {
            BoxMetrics { line_height: Text::CELL.y, padding: vec2(Text::CELL.x, 0.0), grid: Text::CELL }
        }
    }

    /// Returns the width and height of the box, including its padding. A box with no lines has a size of zero.
    pub fn size(&self) -> Vec2 {
        let lines = self.visible_lines();
        let Some(columns) = lines.iter().map(|(line, _)| line.width()).max() else { return Vec2::ZERO };
        let metrics = self.metrics();
        vec2(columns as f32 * Text::CELL.x, lines.len() as f32 * metrics.line_height) + 2.0 * metrics.padding
    }

    /// Returns the box's area when its `anchor` is at `point`, moved if necessary to stay on the screen.
    ///
    /// The anchor is a fraction of the box's size: `(0, 0)` is its top left corner, and `(0.5, 1)` is its bottom
    /// centre.
    pub fn area(&self, point: Vec2, anchor: Vec2) -> Rect {
        let size = self.size();
        let grid = self.metrics().grid;
        let on_screen = (point - size * anchor).min(self.viewport.size - size).max(Vec2::ZERO);
        let corner = (on_screen / grid).floor() * grid;
        Rect { min: corner, max: corner + size }
    }

    /// Finds the position at which the box covers least of the `avoided` areas. Among equally good positions, it
    /// chooses the nearest to the preferred one, which has the box's `anchor` at `point`.
    ///
    /// The anchor is a fraction of the box's size: `(0.5, 1)` is its bottom centre.
    pub fn best_position(&self, point: Vec2, anchor: Vec2, avoided: &[AvoidedArea]) -> BoxPosition {
        let preferred = BoxPosition::new(self.area(point, anchor), avoided);
        if preferred.cost == 0.0 {
            return preferred;
        }
        let size = self.size();
        let grid = self.metrics().grid;
        let preferred_corner = preferred.area.min;

        // On each axis, the best coordinate either puts the box just beside an avoided area, or is the preferred one.
        let mut corners = Vec::new();
        for other in avoided {
            corners.push(other.area.min - size);
            corners.push((other.area.max / grid).ceil() * grid);
        }
        corners.push(preferred_corner);
        for corner in &mut corners {
            *corner = self.area(*corner, Vec2::ZERO).min;
        }

        // Try every one of those x coordinates with every one of those y coordinates.
        let rank =
            |position: &BoxPosition| (position.cost.round(), position.area.min.distance_squared(preferred_corner));
        let mut best = preferred;
        for x in corners.iter().map(|corner| corner.x) {
            for y in corners.iter().map(|corner| corner.y) {
                let candidate = BoxPosition::new(Rect { min: vec2(x, y), max: vec2(x, y) + size }, avoided);
                if rank(&candidate) < rank(&best) {
                    best = candidate;
                }
            }
        }
        best
    }

    /// Draws the box with its `anchor`, which is a fraction of its size, at `point`. It is moved to stay on the screen.
    pub fn draw(&self, picture: &mut Picture, point: Vec2, anchor: Vec2) {
        self.draw_in(picture, self.area(point, anchor));
    }

    /// Draws the box as near as it can to having its `anchor` at `point`, while covering least of the `avoided` areas.
    ///
    /// The anchor is a fraction of the box's size: `(0.5, 1)` is its bottom centre.
    pub fn draw_avoiding(&self, picture: &mut Picture, point: Vec2, anchor: Vec2, avoided: &[AvoidedArea]) {
        self.draw_in(picture, self.best_position(point, anchor, avoided).area);
    }

    /// Fills `area` with the box's background, and writes the lines of text on it.
    pub fn draw_in(&self, picture: &mut Picture, area: Rect) {
        let BoxMetrics { line_height, padding, .. } = self.metrics();
        picture.fill(area, BOX_BACKGROUND);
        for (row, (line, color)) in self.visible_lines().iter().enumerate() {
            let top = row as f32 * line_height + (line_height - Text::CELL.y) / 2.0;
            picture.write(Text::new(area.min + padding + vec2(0.0, top), line, *color));
        }
    }
}
