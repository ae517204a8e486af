//! Marks the cells of a level at which the playtester has found something.

use glam::IVec2;

use crate::check::playtest::{Finding, FindingKind};
use crate::engine::{Color, Picture};
use crate::rules::Area;
use crate::screens::shared::colors::{BAD, WARNING};
use crate::show::ViewTransform;

/// The colour of findings that only inform: skips and suggested fixes.
const INFO: Color = Color::hex(0x5ce1ff);

/// The few words that name a finding.
#[derive(Clone, Copy)]
pub struct MarkerLabel<'a> {
    /// Findings are numbered from 1.
    pub number: usize,
    pub kind: &'a FindingKind,
}

/// A frame around one cell of the level, and the name of the finding there.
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
        Self { cell: finding.cell, label: MarkerLabel { number: index + 1, kind: &finding.kind }, color }
    }
}

/// Draws a coloured frame around one `cell` of the level.
pub fn draw_cell_frame(picture: &mut Picture, transform: ViewTransform, cell: IVec2, color: Color) {
    picture.outline(transform.rect(Area::of_cell(cell).rect()), 1.5, color);
}
