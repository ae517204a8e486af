//! Draws a menu that has been laid out.

use glam::{Vec2, vec2};
use unicode_width::UnicodeWidthStr;

use super::content::MenuContent;
use super::layout::{MenuLayout, Target, TextBlock};
use super::spacing::{CHAR_WIDTH, Spacing};
use crate::engine::{Color, Drawable, Medium, Picture, Rect, Text};
use crate::rules::Palette;
use crate::screens::shared::colors::DIM;
use crate::show::text_box::{BOX_BACKGROUND, text_boxes_in};

/// Draws the current page of a menu over `picture`, in the colours of `palette`.
pub fn draw_menu(picture: &mut Picture, content: &MenuContent, layout: &MenuLayout, medium: Medium, palette: &Palette) {
    let mut painter = MenuPainter { picture, content, layout, spacing: layout.spacing, palette };
    painter.draw_frame(medium);
    painter.draw_title();
    painter.draw_block(&layout.text, palette.guy);
    for &area in &layout.headings {
        painter.write_right_aligned(&content.heading, area, area.min.y, palette.edge);
    }
    for &(target, area) in &layout.targets {
        painter.draw_target(target, area);
    }
    painter.draw_block(&layout.note, palette.edge);
}

/// Removes from `picture` every text box that `frame` overlaps. A sign that is half hidden by a menu is only clutter.
fn remove_text_boxes_under(picture: &mut Picture, frame: Rect) {
    let hidden: Vec<Rect> = text_boxes_in(picture).filter(|area| area.overlaps(frame)).collect();
    picture.shapes.retain(|shape| match shape {
        Drawable::Rect(area, BOX_BACKGROUND) => !hidden.contains(area),
        Drawable::Text(text) => !hidden.iter().any(|area| area.contains(text.area().centre())),
        _ => true,
    });
}

/// The picture that a menu is being drawn on, and everything needed to draw it.
struct MenuPainter<'a> {
    picture: &'a mut Picture,
    content: &'a MenuContent,
    layout: &'a MenuLayout,
    spacing: Spacing,
    palette: &'a Palette,
}

impl MenuPainter<'_> {
    /// Draws the menu's dark background. In a window or a browser, it also draws a coloured line along the top.
    fn draw_frame(&mut self, medium: Medium) {
        let frame = self.layout.frame;
        if self.spacing.has_buttons {
            remove_text_boxes_under(self.picture, frame);
            // The background is translucent. A menu of buttons covers most of a busy picture, so it gets a second coat.
            self.picture.fill(frame, BOX_BACKGROUND);
        }
        self.picture.fill(frame, BOX_BACKGROUND);
        if medium == Medium::Pixels {
            let thickness = if self.spacing.has_buttons { 1.0 } else { 3.0 };
            self.picture.fill(Rect::new(frame.min.x, frame.min.y, frame.size().x, thickness), self.palette.edge);
        }
    }

    /// Draws the menu's title and any arrows beside it. The title is at double size if it then fits on one line.
    fn draw_title(&mut self) {
        let title = &self.layout.title;
        let mut width_left = title.area.size().x;
        if let Some(area) = self.layout.area_of(Target::TitleArrow { step: -1 }) {
            self.draw_button("<", area, true);
            width_left -= 2.0 * area.size().x;
        }
        match &title.lines[..] {
            [line] if 2.0 * line.width() as f32 * CHAR_WIDTH < width_left => {
                let text = Text::centred(title.area.centre(), line, self.palette.gold, 2.0);
                self.picture.write(Text { bold: true, ..text });
            }
            _ => self.draw_block(title, self.palette.gold),
        }
        if let Some(area) = self.layout.area_of(Target::TitleArrow { step: 1 }) {
            self.draw_button(">", area, true);
        }
    }

    /// Draws one clickable part of the menu in its `area`.
    fn draw_target(&mut self, target: Target, area: Rect) {
        match target {
            Target::Row(row) => self.draw_row(row, area),
            Target::More => {
                self.draw_row_background(area, true);
                if self.spacing.has_buttons {
                    self.write_centred("More", area.centre(), self.palette.guy);
                } else {
                    self.write_line("More", area.min + vec2(self.spacing.indent, 0.0), self.palette.guy);
                }
            }
            Target::Close => self.draw_button("×", area, true),
            Target::PageArrow { step: -1 } => {
                self.draw_button("▲", area, self.layout.page_index > 0);
                self.draw_page_number_below(area);
            }
            Target::PageArrow { .. } => {
                self.draw_button("▼", area, self.layout.page_index + 1 < self.layout.page_count())
            }
            // These are drawn together with their row or their title.
            Target::ValueArrow { .. } | Target::TitleArrow { .. } => {}
        }
    }

    /// Draws the menu's row at index `row` in its `area`: the background, the label, and then the value.
    fn draw_row(&mut self, row: usize, area: Rect) {
        let text = &self.layout.rows[row];
        let line_height = self.spacing.line_height;
        let is_selected = row == self.layout.cursor.row;
        self.draw_row_background(area, is_selected);

        let label_color = if is_selected || self.spacing.has_buttons { self.palette.guy } else { DIM };
        let text_top = area.centre().y - text.line_count() as f32 * line_height / 2.0;
        // Buttons that have only a label look best with it in the middle.
        let is_centred = self.spacing.has_buttons && self.content.rows.iter().all(|row| row.value.is_empty());
        for (index, line) in text.label.iter().enumerate() {
            let top = text_top + index as f32 * line_height;
            if is_centred {
                self.write_centred(line, vec2(area.centre().x, top + line_height / 2.0), label_color);
            } else {
                self.write_line(line, vec2(area.min.x + self.spacing.indent, top), label_color);
            }
        }
        self.draw_value(row, area, text_top, if is_selected { self.palette.guy } else { DIM });
    }

    /// Draws the value of the row at index `row`, between its arrows if it has any, and otherwise at the right of
    /// `area`. `text_top` is the top of the row's first line of text.
    fn draw_value(&mut self, row: usize, area: Rect, text_top: f32, color: Color) {
        if let Some(decrease) = self.layout.area_of(Target::ValueArrow { row, step: -1 })
            && let Some(increase) = self.layout.area_of(Target::ValueArrow { row, step: 1 })
        {
            self.draw_button("<", decrease, true);
            self.write_centred(&self.content.rows[row].value, (decrease.centre() + increase.centre()) / 2.0, color);
            self.draw_button(">", increase, true);
            return;
        }
        let text = &self.layout.rows[row];
        let line_height = self.spacing.line_height;
        let value_top = if text.is_stacked {
            text_top + text.label.len() as f32 * line_height
        } else if self.spacing.has_buttons {
            area.centre().y - line_height / 2.0
        } else {
            text_top
        };
        for (index, line) in text.value.iter().enumerate() {
            self.write_right_aligned(line, area, value_top + index as f32 * line_height, color);
        }
    }

    /// Draws what is behind a row. A button always has a background, and an outline when it is selected. A row of text
    /// has a background and a `>` marker only when it is selected.
    fn draw_row_background(&mut self, area: Rect, is_selected: bool) {
        if self.spacing.has_buttons {
            self.picture.fill(area.grown(-1.0), self.palette.edge.faded(if is_selected { 0.28 } else { 0.1 }));
            if is_selected {
                self.picture.outline(area.grown(-1.0), 1.0, self.palette.gold);
            }
        } else if is_selected {
            self.picture.fill(area, self.palette.edge.faded(0.22));
            self.write_line(">", area.min + vec2(2.0 * CHAR_WIDTH, 0.0), self.palette.gold);
        }
    }

    /// Draws a small button, such as an arrow, with `symbol` in the middle of `area`. A disabled button is faint.
    fn draw_button(&mut self, symbol: &str, area: Rect, is_enabled: bool) {
        if self.spacing.has_buttons {
            self.picture.fill(area.grown(-2.0), self.palette.edge.faded(if is_enabled { 0.2 } else { 0.06 }));
        }
        self.write_centred(symbol, area.centre(), if is_enabled { self.palette.gold } else { DIM.faded(0.4) });
    }

    /// Writes the page number, such as "2/3", just below `button`. The total is left out if the button is too narrow
    /// for it.
    fn draw_page_number_below(&mut self, button: Rect) {
        let page_number = self.layout.page_index + 1;
        let mut text = format!("{page_number}/{}", self.layout.page_count());
        if text.len() as f32 * CHAR_WIDTH > button.size().x {
            text = page_number.to_string();
        }
        let centre = vec2(button.centre().x, button.max.y + self.spacing.line_height / 2.0);
        self.write_centred(&text, centre, self.palette.edge);
    }

    /// Writes the lines of `block`, centred both across and down its area.
    fn draw_block(&mut self, block: &TextBlock, color: Color) {
        for (index, line) in block.lines.iter().enumerate() {
            let lines_below_middle = index as f32 - (block.lines.len() - 1) as f32 / 2.0;
            let centre = block.area.centre() + vec2(0.0, lines_below_middle * self.spacing.line_height);
            self.write_centred(line, centre, color);
        }
    }

    /// Writes one line of `text` at height `top`, so that it ends one indent before the right edge of `row`.
    fn write_right_aligned(&mut self, text: &str, row: Rect, top: f32, color: Color) {
        let left = row.max.x - self.spacing.indent - text.width() as f32 * CHAR_WIDTH;
        self.write_line(text, vec2(left, top), color);
    }

    /// Writes one line of `text` with its middle at `centre`.
    fn write_centred(&mut self, text: &str, centre: Vec2, color: Color) {
        let size = vec2(text.width() as f32 * CHAR_WIDTH, self.spacing.line_height);
        self.write_line(text, centre - size / 2.0, color);
    }

    /// Writes one line of `text` at `top_left`, rounded to whole units so that the letters are sharp. The letters are
    /// centred vertically in the menu's line height.
    fn write_line(&mut self, text: &str, top_left: Vec2, color: Color) {
        if !text.is_empty() {
            let position = top_left + vec2(0.0, (self.spacing.line_height - Text::CELL.y) / 2.0);
            self.picture.write(Text::new(position.round(), text, color));
        }
    }
}
