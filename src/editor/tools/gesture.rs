//! One use of a tool, from the press of a button to its release.
//!
//! Whenever the pointer enters another cell, the whole gesture is made again on the level as it was before the press. So a
//! rectangle can shrink, what is moved leaves no tracks, and the gesture is undone as one step.

use glam::{IVec2, Vec2};

use super::cells::{self, CellRect};
use super::{Clip, Tool, take_off_at, thing_at};
use crate::editor::notice::Notice;
use crate::editor::project::{GestureId, Project};
use crate::editor::session::Session;
use crate::format::editing::Stamp;
use crate::rules::{Level, Problem, Solidity, Value, ValueType, cell_of};

#[derive(Clone)]
pub struct Gesture {
    /// The cell where the button was pressed.
    from: IVec2,
    /// The cell that the pointer is in.
    to: IVec2,
    action: Action,
}

#[derive(Clone)]
enum Action {
    /// Paints every cell that the pointer has passed through.
    Stroke(Stamp, Vec<IVec2>),
    Rectangle(Stamp),
    /// Fills an area, which ends at these barriers too.
    Fill(Stamp, Vec<CellRect>),
    /// Paints one slope that picks its own direction, or a ramp if it is dragged.
    Slope,
    /// Places one thing. Dragging sets its parameter of this name, which is an offset.
    PlaceWithOffset(Stamp, String),
    /// Places one thing. Dragging sets its parameter of this name, which is a size.
    PlaceWithSize(Stamp, String),
    /// The brush is on the thing in this cell. A click selects it, and a drag paints as usual.
    PressOnThing(IVec2),
    Marquee,
    Move(CellRect),
    /// Pins a jump. Dragging chooses its direction.
    PinJump,
}

impl Session {
    /// Begins to use the tool in hand at `position`. The secondary button `erases` instead.
    pub fn press(&mut self, position: Vec2, erases: bool) {
        let cell = position.floor().as_ivec2();
        self.project.end_gesture();
        if std::mem::take(&mut self.tools.is_pasting) {
            if !erases {
                self.paste_at(cell);
            }
            return;
        }
        if self.tools.tool == Tool::JumpArc {
            self.tools.pinned_jump = (!erases).then(|| take_off_at(position));
            self.tools.gesture = Some(Gesture { from: cell, to: cell, action: Action::PinJump });
        } else if self.project.is_map() {
            self.press_on_map(cell, erases);
        } else if let Some(action) = self.action_at(cell, erases) {
            if !matches!(action, Action::Move(_)) {
                self.tools.selection = None;
            }
            self.tools.gesture = Some(Gesture { from: cell, to: cell, action });
            self.apply_gesture();
        }
    }

    fn paste_at(&mut self, cell: IVec2) {
        let Some(clip) = self.tools.clipboard.clone() else { return };
        let area = clip.area_at(cell);
        self.edit(None, |project| project.edit_grid(|text| clip.paste(text, area.min)));
        self.tools.choose_tool(Tool::Select);
        self.tools.selection = Some(area);
    }

    /// On a map, a click places the start or the goal if one is in hand or is being asked for, and otherwise picks a
    /// cell. A drag picks an area.
    fn press_on_map(&mut self, cell: IVec2, erases: bool) {
        if self.project.cell_in_map(cell).is_none() {
            return self.tools.selection = None;
        }
        let in_hand = Some(self.tools.stamp.kind)
            .filter(|kind| self.tools.tool == Tool::Brush && ["start", "goal"].contains(kind));
        if erases {
            self.notify(Notice::MapIsNotPainted);
        } else if let Some(role) = in_hand.or(self.tools.role_to_place) {
            self.mark(role, cell);
            self.tools.choose_tool(Tool::Select);
        } else {
            self.tools.selection = Some(CellRect::of_cell(cell));
            self.tools.gesture = Some(Gesture { from: cell, to: cell, action: Action::Marquee });
        }
    }

    /// Decides what a press in `cell` of a text level begins.
    fn action_at(&self, cell: IVec2, erases: bool) -> Option<Action> {
        let tools = &self.tools;
        let text = self.project.text()?;
        let thing = thing_at(self.project.level()?, cell);
        let origin = thing.unwrap_or(cell);
        let stamp = if erases || tools.tool == Tool::Eraser { Stamp::AIR } else { tools.stamp.clone() };
        let grabbed = tools.selection.filter(|area| area.contains(cell) || area.contains(origin));
        Some(match tools.tool {
            Tool::Rectangle => Action::Rectangle(stamp),
            Tool::Fill => Action::Fill(stamp, solid_things(self.project.level()?)),
            _ if erases || tools.tool == Tool::Eraser => Action::Stroke(stamp, vec![origin, cell]),
            Tool::Select => match grabbed {
                Some(area) => Action::Move(area),
                None if thing.is_some() || *text.get(cell) == Stamp::START => Action::Move(CellRect::of_cell(origin)),
                None => Action::Marquee,
            },
            _ if thing.is_some() && grabbed.is_some() => Action::Move(CellRect::of_cell(origin)),
            _ if thing.is_some() && self.has_parameters(text.get(origin)) => Action::PressOnThing(origin),
            _ => self.brush_action(cell),
        })
    }

    /// Decides how the brush puts down the stamp in hand. That follows from the types of its kind's parameters.
    fn brush_action(&self, cell: IVec2) -> Action {
        let stamp = self.tools.stamp.clone();
        let table = self.project.level_kinds().parameter_table(stamp.kind).unwrap_or_default();
        let named = |wanted: ValueType| table.iter().find(|row| row.value_type == wanted).map(|row| row.name.clone());
        if stamp.is_slope() && stamp.parameters.is_empty() {
            Action::Slope
        } else if let Some(name) = named(ValueType::Offset) {
            Action::PlaceWithOffset(stamp, name)
        } else if let Some(name) = named(ValueType::Size).filter(|_| !self.project.has_table(stamp.kind)) {
            Action::PlaceWithSize(stamp, name)
        } else {
            Action::Stroke(stamp, vec![cell])
        }
    }

    /// Carries the gesture on through each of `positions`.
    pub fn drag(&mut self, positions: impl IntoIterator<Item = Vec2>) {
        let Some(mut gesture) = self.tools.gesture.take() else { return };
        let mut has_moved = false;
        for cell in positions.into_iter().map(|position| position.floor().as_ivec2()) {
            if cell == gesture.to {
                continue;
            }
            if matches!(gesture.action, Action::PressOnThing(_)) {
                gesture.action = self.brush_action(gesture.from);
            }
            if let Action::Stroke(_, cells) = &mut gesture.action {
                cells.extend(cells::line(gesture.to, cell));
            }
            gesture.to = cell;
            has_moved = true;
        }
        self.tools.gesture = Some(gesture);
        if has_moved {
            self.apply_gesture();
        }
    }

    /// Ends the gesture. A single thing that it has placed is selected, so that its parameters are at hand.
    pub fn release(&mut self) {
        let Some(Gesture { from, to, action }) = self.tools.gesture.take() else { return };
        self.project.end_gesture();
        let selected = match action {
            Action::PressOnThing(origin) => origin,
            Action::PlaceWithOffset(..) => from,
            Action::PlaceWithSize(..) => from.min(to),
            Action::Stroke(stamp, cells) if cells.len() == 1 && self.has_parameters(&stamp) => from,
            _ => return,
        };
        self.tools.selection = Some(CellRect::of_cell(selected));
    }

    fn apply_gesture(&mut self) {
        let Some(gesture) = self.tools.gesture.clone() else { return };
        let Gesture { from, to, .. } = gesture;
        let last_cell = self.project.size() - 1;
        let within_level = |cell: IVec2| cell.clamp(IVec2::ZERO, last_cell);
        let id = Some(GestureId::unique("tool"));
        match gesture.action {
            Action::PressOnThing(_) => {}
            Action::PinJump => {
                if let Some(jump) = self.tools.pinned_jump.as_mut().filter(|_| to.x != from.x) {
                    jump.direction = (to.x - from.x).signum();
                }
            }
            Action::Marquee => self.tools.selection = Some(CellRect::between(within_level(from), within_level(to))),
            Action::Move(area) => {
                // Nothing may be pushed over the edge, where it would be lost.
                let offset = (to - from).clamp(-area.min.max(IVec2::ZERO), (last_cell - area.max).max(IVec2::ZERO));
                if self.edit(id, |project| move_cells(project, area, offset)) {
                    self.tools.selection = Some(area.moved(offset));
                }
            }
            Action::Rectangle(stamp) => {
                let inside = CellRect::between(from, to);
                let inside = CellRect { min: inside.min.max(IVec2::ZERO), max: inside.max.min(last_cell) };
                self.edit(id, |project| paint(project, &Vec::from_iter(inside.cells()), &stamp));
            }
            action => _ = self.edit(id, |project| place(project, &action, from, to)),
        }
    }
}

/// Lists the cells that each solid thing of `level`, such as a door, covers at the start.
fn solid_things(level: &Level) -> Vec<CellRect> {
    let bodies =
        level.parts().iter().filter(|part| part.entity.solidity == Solidity::Solid).map(|part| part.entity.body());
    bodies.map(|body| CellRect::between(cell_of(body.min), cell_of(body.max - 1))).collect()
}

fn move_cells(project: &mut Project, area: CellRect, offset: IVec2) -> Result<(), Problem> {
    if offset == IVec2::ZERO {
        return Ok(());
    }
    project.edit_grid(|text| {
        let clip = Clip::copy(text, area);
        text.paint(area.cells(), &Stamp::AIR)?;
        clip.paste(text, area.min + offset)
    })
}

/// Puts `stamp` in `cells`. A slope with no direction of its own picks one in each.
fn paint(project: &mut Project, cells: &[IVec2], stamp: &Stamp) -> Result<(), Problem> {
    if !stamp.is_slope() || !stamp.parameters.is_empty() {
        return project.paint(cells, stamp);
    }
    project.edit_grid(|text| cells.iter().try_for_each(|&cell| text.paint([cell], &cells::slope_for(text, cell))))
}

/// Makes the edit of an `action` that puts something down, for a drag from the cell `from` to the cell `to`.
fn place(project: &mut Project, action: &Action, from: IVec2, to: IVec2) -> Result<(), Problem> {
    let dragged = |stamp: &Stamp, name: &str, tiles: IVec2| match from == to {
        true => stamp.clone(),
        false => stamp.clone().with(name, Some(Value::from_pair(tiles.as_dvec2().into()))),
    };
    match action {
        Action::Stroke(stamp, cells) => paint(project, cells, stamp),
        Action::Fill(stamp, barriers) => {
            let region = cells::region(&project.text_in_edit()?, from, barriers);
            paint(project, &region, stamp)
        }
        Action::Slope => project.edit_grid(|text| {
            let Some(mut ramp) = cells::ramp(from, to) else {
                return text.paint([from], &cells::slope_for(text, from));
            };
            ramp.filling.retain(|&cell| *text.get(cell) == Stamp::AIR);
            text.paint(ramp.filling, &Stamp::SOLID)?;
            text.paint(ramp.surface, &ramp.slope)
        }),
        Action::PlaceWithOffset(stamp, name) => project.paint(&[from], &dragged(stamp, name, to - from)),
        Action::PlaceWithSize(stamp, name) => {
            let area = CellRect::between(from, to);
            project.paint(&[area.min], &dragged(stamp, name, area.size()))
        }
        Action::Rectangle(_) | Action::PressOnThing(_) | Action::Marquee | Action::Move(_) | Action::PinJump => Ok(()),
    }
}
