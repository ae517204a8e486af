//! The tools, and what a press, a drag and a release do with each. Positions here are in tiles, and not on the screen.

mod cells;
mod clip;
mod gesture;

use std::collections::BTreeSet;

use glam::{IVec2, Vec2};

use super::jump_arc::TakeOff;
use super::project::Project;
use super::session::Session;
use crate::editor::questions::Preview;
use crate::format::PieceId;
use crate::format::editing::Stamp;
use crate::rules::{Area, Level, TILE, cell_of};
pub use cells::CellRect;
use clip::Clip;
use gesture::Gesture;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Brush,
    Rectangle,
    Fill,
    Eraser,
    Select,
    /// Shows the path of a jump from the ledge under the pointer.
    JumpArc,
}

impl Tool {
    /// Returns whether the tool puts down what is chosen in the palette.
    pub fn paints(self) -> bool {
        matches!(self, Self::Brush | Self::Rectangle | Self::Fill)
    }
}

/// What the designer has in hand, and what they are doing with it.
pub struct Tools {
    pub tool: Tool,
    /// What is chosen in the palette.
    pub stamp: Stamp,
    pub selection: Option<CellRect>,
    /// Whether a change to the selected thing also goes to every thing that is just like it.
    pub changes_all_alike: bool,
    pub clipboard: Option<Clip>,
    /// Whether the clipboard follows the pointer, to be put down by a click.
    pub is_pasting: bool,
    /// The jump whose path stays on show.
    pub pinned_jump: Option<TakeOff>,
    /// The pieces of a map that a choice of role would change.
    pub highlighted_pieces: BTreeSet<PieceId>,
    /// While the editor asks where the start or the goal is, which of the two a click places. It is set anew in each frame.
    pub role_to_place: Option<&'static str>,
    /// The answer that the map shows. It is set anew in each frame.
    pub preview: Preview,
    gesture: Option<Gesture>,
}

impl Tools {
    pub fn new(project: &Project) -> Self {
        Self {
            // A map can't be painted, but its pieces can be picked.
            tool: if project.is_map() { Tool::Select } else { Tool::Brush },
            stamp: Stamp::SOLID,
            selection: None,
            changes_all_alike: false,
            clipboard: None,
            is_pasting: false,
            pinned_jump: None,
            highlighted_pieces: BTreeSet::new(),
            role_to_place: None,
            preview: Preview::default(),
            gesture: None,
        }
    }

    /// Forgets all that belongs to the level that was open. The clipboard stays.
    pub fn switch_level(&mut self, project: &Project) {
        *self = Self { clipboard: self.clipboard.take(), ..Self::new(project) };
    }

    pub fn choose_tool(&mut self, tool: Tool) {
        self.tool = tool;
        self.is_pasting = false;
        self.gesture = None;
    }

    /// Takes `stamp` in hand, along with a tool that paints.
    pub fn choose_stamp(&mut self, stamp: Stamp) {
        self.choose_tool(if self.tool.paints() { self.tool } else { Tool::Brush });
        self.stamp = stamp;
        self.selection = None;
    }

    pub fn cancel_gesture(&mut self) {
        self.gesture = None;
    }

    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// Returns the cell that is selected, if just one is.
    pub fn selected_cell(&self) -> Option<IVec2> {
        self.selection.filter(|area| area.min == area.max).map(|area| area.min)
    }
}

/// Returns the cell in which the thing that covers `cell` is placed. A door or a platform covers more than its own cell.
pub fn thing_at(level: &Level, cell: IVec2) -> Option<IVec2> {
    let things = &level.spec().things;
    let area = Area::of_cell(cell);
    let placed_parts = level.parts().iter().filter(|part| part.thing_index.is_some() && !part.declared.is_controlled);
    let covering = || placed_parts.clone().find(|part| part.entity.body().overlaps(area));
    let thing = things.iter().find(|thing| thing.area == area).or_else(|| things.get(covering()?.thing_index?));
    thing.map(|thing| cell_of(thing.area.min))
}

/// Returns the jump that the arc tool shows for a pointer at `position`. It goes toward the nearer end of the cell.
pub fn take_off_at(position: Vec2) -> TakeOff {
    TakeOff {
        point: (position * TILE as f32).as_ivec2(),
        direction: if position.x.rem_euclid(1.0) < 0.5 { -1 } else { 1 },
    }
}

impl Session {
    /// Returns the selected cell and what is in it, if that is something with parameters.
    pub fn selected_thing(&self) -> Option<(IVec2, &Stamp)> {
        let cell = self.tools.selected_cell()?;
        let stamp = self.project.text()?.get(cell);
        self.has_parameters(stamp).then_some((cell, stamp))
    }

    fn has_parameters(&self, stamp: &Stamp) -> bool {
        self.project.level_kinds().get(stamp.kind).is_some_and(|kind| !kind.parameters().is_empty())
    }

    /// Gives the selected thing the parameters of `stamp`, and those just like it too if the designer has asked for that.
    pub fn change_selected_thing(&mut self, gesture: Option<super::project::GestureId>, stamp: &Stamp) -> bool {
        let (Some((cell, old)), Some(text)) = (self.selected_thing(), self.project.text()) else { return false };
        let cells = if self.tools.changes_all_alike { text.cells_where(|other| other == old) } else { vec![cell] };
        self.edit(gesture, |project| project.change_things(&cells, stamp))
    }

    pub fn select_all(&mut self) {
        if let Some(text) = self.project.text() {
            self.tools.choose_tool(Tool::Select);
            self.tools.selection = Some(CellRect::between(IVec2::ZERO, text.size() - 1));
        }
    }

    pub fn copy_selection(&mut self) {
        if let Some((text, area)) = self.project.text().zip(self.tools.selection) {
            self.tools.clipboard = Some(Clip::copy(text, area));
        }
    }

    pub fn delete_selection(&mut self) {
        if let Some(area) = self.tools.selection.take().filter(|_| !self.project.is_map()) {
            self.edit(None, |project| project.edit_grid(|text| text.paint(area.cells(), &Stamp::AIR)));
        }
    }

    /// Makes the clipboard follow the pointer, until a click puts it down.
    pub fn begin_paste(&mut self) {
        self.tools.is_pasting = self.tools.clipboard.is_some() && !self.project.is_map();
    }

    /// Takes whatever is in `cell` in hand.
    pub fn pick_stamp(&mut self, cell: IVec2) {
        let Some((text, level)) = self.project.text().zip(self.project.level()) else { return };
        let stamp = text.get(thing_at(level, cell).unwrap_or(cell)).clone();
        if stamp == Stamp::AIR { self.tools.choose_tool(Tool::Eraser) } else { self.tools.choose_stamp(stamp) }
    }
}
