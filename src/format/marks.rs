//! The settings `start` and `goal`: a cell, for every room or for one.

use glam::{IVec2, uvec2};

use super::toml_tree::{TomlEntry, pick_fields};
use crate::rules::{Area, FilePosition, LevelSpec, Problem, Room, cell_of, unknown_name};

#[derive(Clone)]
pub struct CellSetting {
    /// With none, it is for any room that has no mark of its own.
    pub room: Option<String>,
    /// With none, it is the right edge.
    pub cell: Option<IVec2>,
    pub place: FilePosition,
}

/// Reads `[3, 4]`, `{ room = "Attic", at = [3, 4] }`, or a list of such tables. Only a goal may be the right edge.
pub fn read(entry: &TomlEntry) -> Result<Vec<CellSetting>, Problem> {
    let is_goal = entry.key == "goal";
    let mark = |entry: &TomlEntry| {
        let [room, at] =
            pick_fields(entry.table().unwrap_or_default(), &format!("part of a {}", entry.key), ["room", "at"])?;
        let (room, at) = (room.map(TomlEntry::text).transpose()?, at.unwrap_or(entry));
        Ok(CellSetting { room: room.map(String::from), cell: cell(at, is_goal)?, place: at.place.clone() })
    };
    entry.tables().iter().map(mark).collect()
}

fn cell(entry: &TomlEntry, may_be_edge: bool) -> Result<Option<IVec2>, Problem> {
    match (entry.whole_numbers().as_deref(), entry.text()) {
        (Some(&[column, row]), _) => Ok(Some(uvec2(column, row).min(IVec2::MAX.as_uvec2()).as_ivec2())),
        (_, Ok(text)) if may_be_edge && text.eq_ignore_ascii_case("right-edge") => Ok(None),
        (_, Ok(text)) if may_be_edge => Err(unknown_name(&entry.key, text, ["right-edge"]).at(entry.place.clone())),
        _ if may_be_edge => Err(entry.must_be("\"right-edge\" or [column, row], in whole numbers from 0")),
        _ => Err(entry.must_be("[column, row], in whole numbers from 0")),
    }
}

/// Those of `marks` that hold in a level of these `rooms`: the last for each room, or failing any the last for none.
pub fn in_rooms(marks: &[CellSetting], rooms: &[&str]) -> Vec<CellSetting> {
    let is_for =
        |mark: &CellSetting, room: &str| mark.room.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(room));
    let own = Vec::from_iter(rooms.iter().filter_map(|room| marks.iter().rfind(|it| is_for(it, room))).cloned());
    if own.is_empty() { Vec::from_iter(marks.iter().rfind(|it| it.room.is_none()).cloned()) } else { own }
}

impl CellSetting {
    /// Its cell or its edge in `spec`. It counts from its own room, or else from the first.
    pub fn area(&self, setting: &str, spec: &LevelSpec) -> Result<Area, Problem> {
        let (terrain, is_named) =
            (&spec.terrain, |it: &&Room| self.room.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&it.name)));
        let own = terrain.rooms().iter().find(is_named).map(|room| room.area);
        let Some(cell) = self.cell else {
            return Ok(
                own.map_or(spec.right_edge_goal_area(), |room| Area { min: room.min.with_x(room.max.x - 1), ..room })
            );
        };
        let room = own.or(terrain.rooms().first().map(|room| room.area)).unwrap_or(terrain.bounds());
        let cell = cell.saturating_add(cell_of(room.min));
        if terrain.has_cell(cell) && !terrain.is_between_rooms(cell) {
            return Ok(Area::of_cell(cell));
        }
        let (what, last) =
            (if terrain.rooms().is_empty() { "the level" } else { "its room" }, cell_of(room.size()) - 1);
        Err(Problem::new(format!("`{setting}` must be in {what}: [0, 0] to {last}")).at(self.place.clone()))
    }
}

pub fn no_such_room(room: &str) -> Problem {
    Problem::new(format!("there is no room `{room}`: only an LDtk project or a Tiled world has rooms"))
}
