//! Marks the cells of a level at which the playtester has found something.

use glam::{IVec2, vec2};

use crate::check::playtest::{Finding, FindingKind};
use crate::engine::{Color, Picture};
use crate::rules::Area;
use crate::screens::shared::colors::{BAD, WARNING};
use crate::show::ViewTransform;
use crate::show::text_box::{TextBox, text_boxes_in};

/// The colour of findings that only inform: skips and suggested fixes.
const INFO: Color = Color::hex(0x5ce1ff);
/// Where a label's bottom edge may go, in order of preference. Each is a number of cells below the top of the marked
/// cell.
const LABEL_ROWS: [f32; 10] = [-1.0, -2.0, -3.0, 2.0, 3.0, 4.0, -4.0, -5.0, 5.0, 6.0];

/// The few words that are written beside a marked cell.
#[derive(Clone, Copy)]
pub enum MarkerLabel<'a> {
    /// One of the playtester's findings. They are numbered from 1.
    Finding { number: usize, kind: &'a FindingKind },
    /// The hardest button press of the level, which works on only this many consecutive ticks.
    TimingWindow { ticks: u32 },
}

/// A frame around one cell of the level, with a label.
pub struct Marker<'a> {
    pub cell: IVec2,
    pub label: MarkerLabel<'a>,
    pub color: Color,
}

impl<'a> Marker<'a> {
    /// Creates the marker that points out a `finding` in the level. A finding is something that the automatic playtest
    /// noticed, such as a place where the player gets stuck.
    ///
    /// `index` is its place in the list of findings, from 0. The marker's colour shows how serious the finding is.
    pub fn for_finding(index: usize, finding: &'a Finding) -> Self {
        let color = match finding.kind {
            _ if finding.is_error() => BAD,
            FindingKind::Fix(_) | FindingKind::Skip { .. } => INFO,
            _ => WARNING,
        };
        Self { cell: finding.cell, label: MarkerLabel::Finding { number: index + 1, kind: &finding.kind }, color }
    }

    /// Writes the marker's label above or below its cell, where it covers no other box of text. The label is left out
    /// if the cell is off the screen, or if there is no free place.
    pub fn draw_label(&self, picture: &mut Picture, transform: ViewTransform) {
        let cell = transform.rect(Area::of_cell(self.cell).rect());
        if !cell.overlaps(transform.viewport.area()) {
            return;
        }
        let text_box = TextBox::new(transform.viewport, 20, [(self.label.to_string(), self.color)]);
        for rows_down in LABEL_ROWS {
            let bottom_centre = vec2(cell.centre().x, cell.min.y + cell.size().y * rows_down);
            let area = text_box.area(bottom_centre, vec2(0.5, 1.0));
            if !text_boxes_in(picture).any(|other| other.overlaps(area)) {
                text_box.draw_in(picture, area);
                return;
            }
        }
    }
}

/// Draws a coloured frame around one `cell` of the level.
pub fn draw_cell_frame(picture: &mut Picture, transform: ViewTransform, cell: IVec2, color: Color) {
    picture.outline(transform.rect(Area::of_cell(cell).rect()), 1.5, color);
}
