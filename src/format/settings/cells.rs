//! The settings `start` and `goal`. Each names a cell, either in one room or in whichever room is played.

use glam::{IVec2, uvec2};

use super::SettingsError;
use crate::format::toml_tree::{Expected, TomlEntry, pick_fields};
use crate::rules::{Area, FilePosition, LevelSpec, Problem, cell_of, unknown_name};

/// One start or goal that is given in the settings.
#[derive(Clone)]
pub struct CellSetting {
    /// With `None`, this applies to any level whose rooms have no such setting of their own.
    pub room: Option<String>,
    location: CellLocation,
    /// Where the cell was typed.
    pub place: FilePosition,
}

#[derive(Clone, Copy)]
enum CellLocation {
    /// Counted from the top left corner of the room.
    Cell(IVec2),
    /// Only a goal can be here.
    RightEdge,
}

/// Reads a `start` or a `goal`. Its value may be `[3, 4]`, `{ room = "Attic", at = [3, 4] }`, or a list of such tables.
pub fn read(setting: &TomlEntry) -> Result<Vec<CellSetting>, Problem> {
    let is_goal = setting.key == "goal";
    let mut cells = Vec::new();
    for item in setting.tables() {
        let fields = item.table().unwrap_or_default();
        let [room, at] = pick_fields(fields, &format!("part of a {}", setting.key), ["room", "at"])?;
        let room = room.map(TomlEntry::text).transpose()?.map(String::from);
        let at = at.unwrap_or(item);
        cells.push(CellSetting { room, location: read_location(at, is_goal)?, place: at.place.clone() });
    }
    Ok(cells)
}

/// Reads `[column, row]`. If `allows_edge` is true, the value may be `"right-edge"` instead.
fn read_location(entry: &TomlEntry, allows_edge: bool) -> Result<CellLocation, Problem> {
    if let Some(&[column, row]) = entry.whole_numbers().as_deref() {
        return Ok(CellLocation::Cell(uvec2(column, row).min(IVec2::MAX.as_uvec2()).as_ivec2()));
    }
    if !allows_edge {
        return Err(entry.must_be(Expected::Cell));
    }
    match entry.text() {
        Ok(text) if text.eq_ignore_ascii_case("right-edge") => Ok(CellLocation::RightEdge),
        Ok(text) => Err(unknown_name(&entry.key, text, ["right-edge"]).at(entry.place.clone())),
        Err(_) => Err(entry.must_be(Expected::CellOrRightEdge)),
    }
}

/// Picks the `start` or `goal` `settings` that apply to a level made of these `rooms`.
///
/// For each room, the last setting that names it is picked. If no setting names any of the rooms, the last one that
/// names no room is picked instead.
pub fn for_rooms(settings: &[CellSetting], rooms: &[&str]) -> Vec<CellSetting> {
    let last_naming = |room: &&str| settings.iter().rfind(|setting| setting.names_room(room));
    let mut picked: Vec<CellSetting> = rooms.iter().filter_map(last_naming).cloned().collect();
    if picked.is_empty()
        && let Some(general) = settings.iter().rfind(|setting| setting.room.is_none())
    {
        picked.push(general.clone());
    }
    picked
}

impl CellSetting {
    /// Returns whether this setting is for `room`, ignoring letter case.
    fn names_room(&self, room: &str) -> bool {
        self.room.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(room))
    }

    /// Returns the area of the level `spec` that this start or goal covers. `setting` is its key, for the error if it
    /// is outside the level. A cell is counted from the corner of the room that it names, or else of the first room.
    pub fn area(&self, setting: &'static str, spec: &LevelSpec) -> Result<Area, Problem> {
        let terrain = &spec.terrain;
        let named_room = terrain.rooms().iter().find(|room| self.names_room(&room.name)).map(|room| room.area);
        // The other location is `"right-edge"`: a thin strip down the right side of the named room, or of the level.
        let CellLocation::Cell(cell_in_room) = self.location else {
            return Ok(match named_room {
                Some(room) => Area { min: room.min.with_x(room.max.x - 1), ..room },
                None => spec.right_edge_goal_area(),
            });
        };
        let first_room = terrain.rooms().first().map(|room| room.area);
        let room = named_room.or(first_room).unwrap_or(terrain.bounds());
        let cell = cell_in_room.saturating_add(cell_of(room.min));
        if !terrain.has_cell(cell) || terrain.is_between_rooms(cell) {
            let last_cell = cell_of(room.size()) - 1;
            let error = SettingsError::CellOutside { setting, has_rooms: first_room.is_some(), last_cell };
            return Err(Problem::new(error).at(self.place.clone()));
        }
        Ok(Area::of_cell(cell))
    }
}

/// Returns the problem that `room` has been named for a file that can't have rooms.
pub fn no_such_room(room: &str) -> Problem {
    Problem::new(SettingsError::NoRooms { room: room.into() })
}
