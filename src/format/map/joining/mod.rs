//! Finds the rooms that the player can walk between, and makes one map of them.
//!
//! Roles are given afterwards, over the whole map, so that a key in one room opens a door in another.

mod merge;
mod padding;
mod room;

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::editors::project::Project;
use super::limits::Quota;
use super::model::{EditorMap, RoomPosition};
use crate::format::settings::LevelSettings;
use crate::rules::{Detail, Kinds, MAX_ROOMS, MAX_SIDE, Message, Problem};
pub use merge::JoinedLevelTooLarge;
use padding::CellRect;
use room::PlacedRoom;

/// A world with more unreadable maps than this is refused, even if none of them touches the level.
const MAX_UNREADABLE_ROOMS: usize = 16;

/// A note that says why a room isn't part of the level.
pub enum RoomNotJoined {
    /// The room's tiles aren't the size of the first room's.
    DifferentTileSize { room: String },
    /// The room lies on top of one that is already in the level.
    Overlaps { room: String, other_room: String },
    /// The room can't be read, but it is too far from the level to matter.
    Unreadable { room: String, cause: Message },
}

impl Detail for RoomNotJoined {}

/// A room, and all the rooms that are connected to it, directly or through others.
pub struct RoomGroup {
    /// The rooms' indices in their project, beginning with the room that the search began in.
    pub indices: Vec<usize>,
    /// Whether the rooms make one level. Otherwise each is a level of its own.
    pub is_joined: bool,
    /// In the same order as `indices`.
    rooms: Vec<PlacedRoom>,
    notes: BTreeSet<Message>,
}

impl RoomGroup {
    /// Finds the rooms of `project` that are connected to the room at index `first`, whose map is `first_map`.
    ///
    /// `read_room` reads another room by its index, and returns `None` if that room's file is missing.
    ///
    /// 1. Read every map of a Tiled world, since a map's size isn't known until it is read. LDtk lists the sizes, so
    ///    its rooms are read only when the search comes near them.
    /// 2. Search breadth first from the first room, through the openings between rooms that touch.
    /// 3. Fail if a room that couldn't be read may touch the ones that were found.
    /// 4. Decide whether the rooms are one level.
    pub fn find(
        project: &Project,
        first: usize,
        first_map: EditorMap,
        settings: &LevelSettings,
        kinds: &Kinds,
        read_room: &mut dyn FnMut(usize) -> Result<Option<EditorMap>, Problem>,
    ) -> Result<Self, Problem> {
        let mut search = RoomSearch {
            project,
            settings,
            kinds,
            read_room,
            first,
            cell_size: first_map.cell_size,
            objects: Quota::OBJECTS_IN_ROOMS,
            loaded: BTreeMap::new(),
            group: Self { indices: Vec::new(), is_joined: false, rooms: Vec::new(), notes: BTreeSet::new() },
        };
        let mut candidates = Vec::new();
        if settings.joins_rooms != Some(false) {
            candidates.extend((0..project.positions().len()).filter(|&index| index != first));
        }

        search.place(first, first_map)?;
        let unreadable = search.load_rooms_of_unknown_size(&candidates)?;
        room::trim_padding(search.loaded.values_mut().collect());
        search.add_connected_rooms(candidates)?;
        for (index, problem) in unreadable {
            search.check_unreadable_room(index, problem)?;
        }

        let mut group = search.group;
        let is_linear = project.positions()[first].is_in_linear_layout;
        group.is_joined =
            group.rooms.len() > 1 && settings.joins_rooms.unwrap_or(group.looks_like_one_level(is_linear));
        Ok(group)
    }

    /// Guesses whether the connected rooms are meant as one level, for when no setting says.
    ///
    /// They aren't if every room has its own start and goal. `is_linear_layout` says that LDtk lays the rooms out in
    /// one row or column. That is usually a list of separate levels, so then some room must also have a start, and some
    /// room a goal.
    fn looks_like_one_level(&self, is_linear_layout: bool) -> bool {
        if self.rooms.iter().all(|room| room.has_start && room.has_goal) {
            return false;
        }
        let has_start = self.rooms.iter().any(|room| room.has_start);
        let has_goal = self.rooms.iter().any(|room| room.has_goal);
        !is_linear_layout || (has_start && has_goal)
    }

    /// Returns the rooms merged into one map called `name` if they are one level, and otherwise the first room's map.
    pub fn into_map(mut self, name: String) -> Result<EditorMap, Problem> {
        if self.is_joined {
            return merge::merge_rooms(name, self.rooms, self.notes);
        }
        let mut map = self.rooms.swap_remove(0).map;
        map.notes.extend(self.notes);
        Ok(map)
    }
}

/// The state of a search for the rooms that are connected to one room.
struct RoomSearch<'a> {
    project: &'a Project,
    settings: &'a LevelSettings,
    kinds: &'a Kinds,
    read_room: &'a mut dyn FnMut(usize) -> Result<Option<EditorMap>, Problem>,
    /// The index of the room that the search begins in.
    first: usize,
    /// The size of that room's cells, in the editor's pixels.
    cell_size: DVec2,
    objects: Quota,
    /// The rooms that have been read but aren't in the group, by their index.
    loaded: BTreeMap<usize, PlacedRoom>,
    /// The connected rooms that have been found so far.
    group: RoomGroup,
}

impl RoomSearch<'_> {
    /// Returns the position of the room at `index`, in cells from the position of the search's first room.
    fn anchor_of(&self, index: usize) -> DVec2 {
        let positions = self.project.positions();
        (positions[index].corner - positions[self.first].corner) / self.cell_size
    }

    /// Places the map of the room at `index` in the world, and adds it to the loaded rooms. Fails if the rooms then
    /// have too many objects in all.
    fn place(&mut self, index: usize, map: EditorMap) -> Result<(), Problem> {
        let pieces = map.layers.iter().flat_map(|layer| &layer.pieces);
        self.objects.spend(pieces.filter(|piece| piece.object.is_some()).count())?;
        let room = PlacedRoom::new(map, self.anchor_of(index), self.settings, self.kinds);
        self.loaded.insert(index, room);
        Ok(())
    }

    /// Loads each room among `candidates` whose size the project doesn't list, which means the maps of a Tiled world.
    ///
    /// Returns the index and the error of each room that can't be read. Rooms whose files are missing are skipped.
    fn load_rooms_of_unknown_size(&mut self, candidates: &[usize]) -> Result<Vec<(usize, Problem)>, Problem> {
        let mut unreadable = Vec::new();
        for &index in candidates {
            if self.project.positions()[index].size.is_some() {
                continue;
            }
            match (self.read_room)(index) {
                Ok(Some(map)) => self.place(index, map)?,
                Ok(None) => {}
                Err(problem) if unreadable.len() == MAX_UNREADABLE_ROOMS => return Err(problem),
                Err(problem) => unreadable.push((index, problem)),
            }
        }
        Ok(unreadable)
    }

    /// Adds the first room to the group, and then every room among `candidates` that is connected to it, breadth first.
    fn add_connected_rooms(&mut self, mut candidates: Vec<usize>) -> Result<(), Problem> {
        self.move_to_group(self.first);
        let mut next = 0;
        // More than `MAX_ROOMS` rooms can't be one level, so there is no need to find the rest.
        while next < self.group.rooms.len() && self.group.rooms.len() <= MAX_ROOMS {
            for candidate in std::mem::take(&mut candidates) {
                self.load_if_near(candidate, self.group.indices[next])?;
                if self.is_connected(&self.group.rooms[next], candidate) {
                    self.join_or_add_note(candidate);
                } else {
                    candidates.push(candidate);
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// Reads the room at index `candidate`, if it may touch the room at index `neighbour` and hasn't been read yet.
    ///
    /// The project's list of positions and sizes decides that, so far rooms are never read.
    fn load_if_near(&mut self, candidate: usize, neighbour: usize) -> Result<(), Problem> {
        let positions = self.project.positions();
        if may_touch(&positions[neighbour], &positions[candidate], self.cell_size)
            && !self.loaded.contains_key(&candidate)
            && let Some(map) = (self.read_room)(candidate)?
        {
            self.place(candidate, map)?;
        }
        Ok(())
    }

    /// Returns whether the room at index `candidate` is loaded, touches `room`, and has an opening to it.
    ///
    /// With the setting `rooms = "joined"`, touching is enough.
    fn is_connected(&self, room: &PlacedRoom, candidate: usize) -> bool {
        let Some(other) = self.loaded.get(&candidate) else { return false };
        if !room.cells().touches(other.cells()) {
            return false;
        }
        if self.settings.joins_rooms == Some(true) {
            return true;
        }
        let is_linear = self.project.positions()[candidate].is_in_linear_layout;
        room.has_opening_to(other) && (!is_linear || room.continues_linear_level(other))
    }

    /// Adds the loaded room at `index` to the group. If its tiles are of another size, or it lies on a room of the
    /// group, adds a note that says so instead.
    fn join_or_add_note(&mut self, index: usize) {
        let room = &self.loaded[&index];
        let name = room.map.name.clone();
        if room.map.cell_size != self.cell_size {
            self.group.notes.insert(RoomNotJoined::DifferentTileSize { room: name }.into());
        } else if let Some(other) = self.group.rooms.iter().find(|other| other.lies_on(room)) {
            self.group.notes.insert(RoomNotJoined::Overlaps { room: name, other_room: other.map.name.clone() }.into());
        } else {
            self.move_to_group(index);
        }
    }

    /// Moves the room at `index` from the loaded rooms to the group of connected rooms.
    fn move_to_group(&mut self, index: usize) {
        if let Some(room) = self.loaded.remove(&index) {
            self.group.indices.push(index);
            self.group.rooms.push(room);
        }
    }

    /// Handles the room at `index`, which couldn't be read because of `problem`.
    ///
    /// Fails with that problem if the room may touch the group, since it may then be part of the level. Otherwise it
    /// only adds a note. A room with no listed size is assumed to be as large as a level can be.
    fn check_unreadable_room(&mut self, index: usize, problem: Problem) -> Result<(), Problem> {
        let size = match self.project.positions()[index].listed_size {
            Some(pixels) => pixels / self.cell_size,
            None => DVec2::splat(MAX_SIDE as f64),
        };
        let anchor = self.anchor_of(index);
        let cells = CellRect { min: anchor.round().as_i64vec2(), end: (anchor + size).round().as_i64vec2() };
        if self.group.rooms.iter().any(|room| room.cells().touches(cells)) {
            return Err(problem);
        }
        let room = self.project.room_names()[index].clone();
        self.group.notes.insert(RoomNotJoined::Unreadable { room, cause: problem.cause }.into());
        Ok(())
    }
}

/// Returns whether two rooms are at most one cell apart, judging only by the positions and sizes that their project
/// lists.
///
/// They must also be in the same plane: the same LDtk world, at the same depth. Returns `false` if either size is
/// unknown. `cell_size` is in the editor's pixels.
fn may_touch(one: &RoomPosition, other: &RoomPosition, cell_size: DVec2) -> bool {
    let (Some(size), Some(other_size)) = (one.size, other.size) else { return false };
    let overlap = (one.corner + size).min(other.corner + other_size) - one.corner.max(other.corner);
    one.plane == other.plane && overlap.cmpge(-cell_size).all()
}
