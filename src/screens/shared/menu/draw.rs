//! How a menu looks.

use glam::{Vec2, vec2};
use unicode_width::UnicodeWidthStr;

use super::arrangement::{LETTER, Spacing};
use super::content::Content;
use super::layout::{Block, Layout, Target};
use crate::engine::{Color, Drawable, Medium, Picture, Rect, Text};
use crate::rules::Palette;
use crate::screens::shared::colors::DIM;
use crate::show::text_box::{INK, boxes_in};

struct Painter<'a> {
    picture: &'a mut Picture,
    spacing: Spacing,
    palette: &'a Palette,
}

pub fn draw(picture: &mut Picture, content: &Content, layout: &Layout, medium: Medium, palette: &Palette) {
    let Layout { frame, spacing, .. } = *layout;
    if spacing.has_buttons {
        remove_boxes_under(picture, frame);
        // A second coat, since a page's menu can cover most of a busy picture.
        picture.fill(frame, INK);
    }
    picture.fill(frame, INK);
    if medium == Medium::Pixels {
        let thickness = if spacing.has_buttons { 1.0 } else { 3.0 };
        picture.fill(Rect::new(frame.min.x, frame.min.y, frame.size().x, thickness), palette.edge);
    }
    let mut painter = Painter { picture, spacing, palette };
    painter.title(layout);
    painter.block(&layout.text, palette.guy);
    for &area in &layout.headings {
        painter.right_aligned(&content.heading, area, area.min.y, palette.edge);
    }
    for &(target, area) in &layout.targets {
        match target {
            Target::Row(row) => painter.row(content, layout, row, area),
            Target::More => {
                painter.row_background(area, true);
                if spacing.has_buttons {
                    painter.centred("More", area.centre(), palette.guy);
                } else {
                    painter.line("More", area.min + vec2(spacing.indent, 0.0), palette.guy);
                }
            }
            Target::Close => painter.button("×", area, true),
            Target::Page(-1) => {
                painter.button("▲", area, layout.page > 0);
                painter.page_number(layout, area);
            }
            Target::Page(_) => painter.button("▼", area, layout.page + 1 < layout.page_count()),
            Target::Arrow(..) | Target::TitleArrow(_) => {}
        }
    }
    painter.block(&layout.note, palette.edge);
}

/// A sign that is half hidden by a menu is only clutter.
fn remove_boxes_under(picture: &mut Picture, frame: Rect) {
    let hidden = Vec::from_iter(boxes_in(picture).filter(|area| area.overlaps(frame)));
    picture.shapes.retain(|shape| match shape {
        Drawable::Rect(area, INK) => !hidden.contains(area),
        Drawable::Text(text) => !hidden.iter().any(|area| area.contains(text.area().centre())),
        _ => true,
    });
}

impl Painter<'_> {
    fn title(&mut self, layout: &Layout) {
        let (title, gold) = (&layout.title, self.palette.gold);
        let (before, after) = (layout.area_of(Target::TitleArrow(-1)), layout.area_of(Target::TitleArrow(1)));
        if let Some(area) = before {
            self.button("<", area, true);
        }
        let room = title.area.size().x - before.map_or(0.0, |area| 2.0 * area.size().x);
        match &title.lines[..] {
            [line] if 2.0 * line.width() as f32 * LETTER < room => {
                self.picture.write(Text { bold: true, ..Text::centred(title.area.centre(), line, gold, 2.0) });
            }
            _ => self.block(title, gold),
        }
        if let Some(area) = after {
            self.button(">", area, true);
        }
    }

    fn row(&mut self, content: &Content, layout: &Layout, row: usize, area: Rect) {
        let (text, is_chosen) = (&layout.rows[row], row == layout.cursor.row);
        self.row_background(area, is_chosen);
        let color = if is_chosen || self.spacing.has_buttons { self.palette.guy } else { DIM };
        let value_color = if is_chosen { color } else { DIM };
        let pitch = self.spacing.line;
        let top = area.centre().y - text.line_count() as f32 * pitch / 2.0;
        // Buttons that are only a word or two look best with it in the middle.
        let is_centred = self.spacing.has_buttons && content.rows.iter().all(|row| row.value.is_empty());
        for (number, line) in text.label.iter().enumerate() {
            let top = top + number as f32 * pitch;
            if is_centred {
                self.centred(line, vec2(area.centre().x, top + pitch / 2.0), color);
            } else {
                self.line(line, vec2(area.min.x + self.spacing.indent, top), color);
            }
        }
        if let Some((less, more)) = layout.area_of(Target::Arrow(row, -1)).zip(layout.area_of(Target::Arrow(row, 1))) {
            self.button("<", less, true);
            self.centred(&content.rows[row].value, (less.centre() + more.centre()) / 2.0, value_color);
            self.button(">", more, true);
            return;
        }
        let top = if text.is_stacked {
            top + text.label.len() as f32 * pitch
        } else if self.spacing.has_buttons {
            area.centre().y - pitch / 2.0
        } else {
            top
        };
        for (number, line) in text.value.iter().enumerate() {
            self.right_aligned(line, area, top + number as f32 * pitch, value_color);
        }
    }

    fn row_background(&mut self, area: Rect, is_chosen: bool) {
        if self.spacing.has_buttons {
            self.picture.fill(area.grown(-1.0), self.palette.edge.faded(if is_chosen { 0.28 } else { 0.1 }));
            if is_chosen {
                self.picture.outline(area.grown(-1.0), 1.0, self.palette.gold);
            }
        } else if is_chosen {
            self.picture.fill(area, self.palette.edge.faded(0.22));
            self.line(">", area.min + vec2(2.0 * LETTER, 0.0), self.palette.gold);
        }
    }

    fn button(&mut self, mark: &str, area: Rect, is_enabled: bool) {
        if self.spacing.has_buttons {
            self.picture.fill(area.grown(-2.0), self.palette.edge.faded(if is_enabled { 0.2 } else { 0.06 }));
        }
        self.centred(mark, area.centre(), if is_enabled { self.palette.gold } else { DIM.faded(0.4) });
    }

    /// Goes under the button for the page before. The total is left out if it doesn't fit.
    fn page_number(&mut self, layout: &Layout, button: Rect) {
        let mut text = format!("{}/{}", layout.page + 1, layout.page_count());
        if text.len() as f32 * LETTER > button.size().x {
            text = (layout.page + 1).to_string();
        }
        self.centred(&text, vec2(button.centre().x, button.max.y + self.spacing.line / 2.0), self.palette.edge);
    }

    fn block(&mut self, block: &Block, color: Color) {
        for (number, line) in block.lines.iter().enumerate() {
            let down = (number as f32 - (block.lines.len() - 1) as f32 / 2.0) * self.spacing.line;
            self.centred(line, block.area.centre() + vec2(0.0, down), color);
        }
    }

    fn right_aligned(&mut self, text: &str, row: Rect, top: f32, color: Color) {
        self.line(text, vec2(row.max.x - self.spacing.indent - text.width() as f32 * LETTER, top), color);
    }

    fn centred(&mut self, text: &str, centre: Vec2, color: Color) {
        self.line(text, centre - vec2(text.width() as f32 * LETTER, self.spacing.line) / 2.0, color);
    }

    fn line(&mut self, text: &str, corner: Vec2, color: Color) {
        if !text.is_empty() {
            let at = corner + vec2(0.0, (self.spacing.line - Text::CELL.y) / 2.0);
            self.picture.write(Text::new(at.round(), text, color));
        }
    }
}
