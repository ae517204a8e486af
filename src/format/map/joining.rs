//! Finds the rooms that he can go between, and makes one map of them. Roles are then given over the whole, so that a key
//! in one room opens a door in another.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use super::editors::project::Project;
use super::model::{EditorMap, JoinedRoom, MapLayer, PropertyValue, RoomPosition};
use super::padding::{Cells, Footprint, cut_to_a_seam};
use super::roles::{self, evidence};
use super::{infinite, limits::Quota, wording::quoted};
use crate::format::settings::LevelSettings;
use crate::rules::{Kinds, MAX_ROOMS, MAX_SIDE, Problem, Terrain, Tile};

/// Rooms may share so many columns or rows at their seam. Those that share more lie on top of each other.
const OVERLAP: i64 = 2;
/// Past so many maps that can't be read, the world is refused, wherever they lie.
const MOST_UNREAD: usize = 16;

/// The rooms that touch one, or touch those, and so on. That one is first.
pub struct Group {
    pub indices: Vec<usize>,
    /// Whether they are one level.
    pub is_joined: bool,
    rooms: Vec<Member>,
    notes: BTreeSet<String>,
}

struct Member {
    map: EditorMap,
    /// In cells, from the first room's position.
    footprint: Footprint,
    /// Where the top left cell of its map is, which is outside its footprint if padding was cut there.
    map_corner: I64Vec2,
    solids: Terrain,
    has_start: bool,
    has_goal: bool,
}

impl Member {
    /// `anchor` is where its world puts it, in cells.
    fn new(map: EditorMap, anchor: DVec2, settings: &LevelSettings, kinds: &Kinds) -> Self {
        let decided = roles::decide_roles(&map, &settings.legend, kinds);
        let has = |role| decided.iter().flatten().any(|it| it.role.name() == role);
        let marks = settings.for_rooms(&[&map.name]);
        let has_start = has("start") || marks.has_start();
        let has_goal = has("goal") || marks.has_goal();

        let rounded = |cell: DVec2| cell.clamp(DVec2::splat(-1e9), DVec2::splat(1e9)).round().as_i64vec2();
        let map_corner = rounded(anchor + map.infinite_origin.unwrap_or_default());
        let whole = Cells { min: map_corner, end: map_corner + I64Vec2::from(map.terrain.size()) };
        let drawn = match map.infinite_origin.and_then(|_| infinite::drawn_cells(&map, &decided)) {
            Some((min, max)) => Cells { min: map_corner + rounded(min), end: map_corner + rounded(max) },
            None => whole,
        };
        let footprint = Footprint { whole, drawn, anchor: rounded(anchor) };
        Self { solids: evidence::solid_cells(&map, &decided, kinds), map, footprint, map_corner, has_start, has_goal }
    }

    fn cells(&self) -> Cells {
        self.footprint.whole
    }

    fn touches(&self, other: Cells) -> bool {
        let overlap = self.cells().overlap(other);
        overlap.min_element() >= 0 && overlap.max_element() > 0
    }

    fn is_under(&self, other: &Self) -> bool {
        self.cells().overlap(other.cells()).min_element() > OVERLAP || self.cells().min == other.cells().min
    }

    fn is_open(&self, cell: I64Vec2) -> bool {
        let is_inside = cell.cmpge(self.cells().min).all() && cell.cmplt(self.cells().end).all();
        is_inside && self.solids.get((cell - self.map_corner).as_ivec2()) != Tile::Solid
    }

    /// Whether an open cell of each lies side by side with, or on, one of the other, which it touches.
    fn opens_on(&self, other: &Self) -> bool {
        let first = self.cells().min.max(other.cells().min - 1);
        let end = self.cells().end.min(other.cells().end + 1);
        let mut cells = (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |column| I64Vec2::new(column, row)));
        let sides = [I64Vec2::X, I64Vec2::NEG_X, I64Vec2::Y, I64Vec2::NEG_Y];
        cells.any(|cell| self.is_open(cell) && sides.iter().any(|&side| other.is_open(cell + side)))
    }

    /// Whether two neighbours in a linear layout belong to one level. There, a goal ends a level and a start begins one.
    fn is_in_one_level_with(&self, other: &Self) -> bool {
        let is_earlier = self.map_corner.element_sum() < other.map_corner.element_sum();
        let (earlier, later) = if is_earlier { (self, other) } else { (other, self) };
        !earlier.has_goal && !later.has_start
    }

    /// Its map, without the padding that was cut.
    fn into_map(self) -> Result<EditorMap, Problem> {
        let Cells { min, end } = self.cells();
        if end - min == I64Vec2::from(self.map.terrain.size()) {
            return Ok(self.map);
        }
        infinite::reframed(self.map, (min - self.map_corner).as_dvec2(), (end - self.map_corner).as_dvec2())
    }
}

impl Group {
    /// That of the room at the index `first`, which has been read as `map`. `read_room` reads any other, and gives
    /// nothing if its file is missing.
    pub fn of(
        (first, map): (usize, EditorMap),
        project: &Project,
        settings: &LevelSettings,
        kinds: &Kinds,
        mut read_room: impl FnMut(usize) -> Result<Option<EditorMap>, Problem>,
    ) -> Result<Self, Problem> {
        let (cell, wanted) = (map.cell_size, settings.joins_rooms);
        let positions = project.positions();
        let anchor = |index: usize| (positions[index].corner - positions[first].corner) / cell;
        let mut objects = Quota::OBJECTS;
        let mut member = |index: usize, map: EditorMap| {
            objects.spend(map.layers.iter().flat_map(|it| &it.pieces).filter(|it| it.object.is_some()).count())?;
            Ok::<_, Problem>(Member::new(map, anchor(index), settings, kinds))
        };
        let mut left: Vec<usize> = (0..positions.len()).filter(|&it| it != first && wanted != Some(false)).collect();

        // A Tiled map's true size is known only once it is read, so all of them are read first.
        let mut read = BTreeMap::from([(first, member(first, map)?)]);
        let mut unread = Vec::new();
        for &index in left.iter().filter(|&&index| positions[index].size.is_none()) {
            match read_room(index) {
                Ok(Some(map)) => _ = read.insert(index, member(index, map)?),
                Ok(None) => {}
                Err(problem) if unread.len() == MOST_UNREAD => return Err(problem),
                Err(problem) => unread.push((index, problem)),
            }
        }
        cut_padding(read.values_mut().collect());

        let rooms = Vec::from_iter(read.remove(&first));
        let mut group = Group { indices: vec![first], is_joined: false, rooms, notes: BTreeSet::new() };
        let mut next = 0;
        // So many are refused as a level, or else are apart, so there is no need to find the rest.
        while let Some(&from) = group.indices.get(next).filter(|_| group.rooms.len() <= MAX_ROOMS) {
            for index in std::mem::take(&mut left) {
                if are_near(&positions[from], &positions[index], cell)
                    && !read.contains_key(&index)
                    && let Some(map) = read_room(index)?
                {
                    read.insert(index, member(index, map)?);
                }
                let here = &group.rooms[next];
                let is_usual = |room: &Member| {
                    here.opens_on(room) && (!positions[index].is_in_a_row || here.is_in_one_level_with(room))
                };
                let leads_on = |room: &&Member| here.touches(room.cells()) && (wanted == Some(true) || is_usual(room));
                let Some(room) = read.get(&index).filter(leads_on) else {
                    left.push(index);
                    continue;
                };
                let name = quoted(&room.map.name);
                if room.map.cell_size != cell {
                    group.notes.insert(format!("{name} isn't joined on, as its tiles are of another size"));
                } else if let Some(under) = group.rooms.iter().find(|it| it.is_under(room)) {
                    group.notes.insert(format!("{name} isn't joined on, as it lies on {}", quoted(&under.map.name)));
                } else {
                    group.indices.push(index);
                    group.rooms.extend(read.remove(&index));
                }
            }
            next += 1;
        }

        // A map that can't be read stops only a level that it may be a part of.
        for (index, problem) in unread {
            let size = positions[index].listed_size.map_or(DVec2::splat(MAX_SIDE as f64), |size| size / cell);
            let [min, end] = [anchor(index), anchor(index) + size].map(|corner| corner.round().as_i64vec2());
            if group.rooms.iter().any(|room| room.touches(Cells { min, end })) {
                return Err(problem);
            }
            group.notes.insert(format!("{} is left out: {}", quoted(&project.room_names()[index]), problem.cause));
        }
        let are_levels = group.rooms.iter().all(|room| room.has_start && room.has_goal);
        // A linear layout is usually a list of separate levels, unless a start and a goal show that they are one.
        let is_a_list = positions[first].is_in_a_row
            && !(group.rooms.iter().any(|room| room.has_start) && group.rooms.iter().any(|room| room.has_goal));
        group.is_joined = group.rooms.len() > 1 && wanted.unwrap_or(!are_levels && !is_a_list);
        Ok(group)
    }

    /// All the rooms as one map called `name` if they are joined, and otherwise the first.
    pub fn into_map(mut self, name: String) -> Result<EditorMap, Problem> {
        if !self.is_joined {
            let mut first = self.rooms.swap_remove(0).map;
            first.notes.extend(self.notes.into_iter().map(Into::into));
            return Ok(first);
        }
        let min = self.rooms.iter().map(|it| it.cells().min).fold(I64Vec2::MAX, I64Vec2::min);
        let size = self.rooms.iter().map(|it| it.cells().end).fold(min, I64Vec2::max) - min;
        let terrain = Terrain::new(size.x as usize, size.y as usize).map_err(|problem| Problem {
            cause: format!("with its rooms joined, {}; `rooms = \"apart\"` keeps them apart", problem.cause).into(),
            ..problem
        })?;
        let blank = EditorMap::new(name, terrain, self.rooms[0].map.cell_size, &self.rooms[0].map.source);
        let notes = self
            .rooms
            .iter()
            .flat_map(|it| it.map.notes.clone())
            .chain(self.notes.into_iter().map(Into::into))
            .collect::<BTreeSet<_>>();
        let mut whole = EditorMap { notes: notes.into_iter().collect(), is_room: true, ..blank };
        let mut numbers = FxHashMap::default();
        for room in self.rooms {
            let corner = room.cells().min;
            let map = room.into_map()?;
            let (corner, mut counts) = ((corner - min).as_ivec2(), FxHashMap::<String, usize>::default());
            let add = |layer: &MapLayer| {
                let count = counts.entry(likeness(layer)).and_modify(|count| *count += 1).or_default();
                let number = *numbers.entry((likeness(layer), *count)).or_insert(whole.layers.len());
                let MapLayer { art_only: picture, has_parallax, .. } = *layer;
                let empty = || MapLayer {
                    labels: layer.labels.clone(),
                    art_only: picture,
                    has_parallax,
                    ..MapLayer::default()
                };
                whole.layers.extend((number == whole.layers.len()).then(empty));
                (number, add_to(&mut whole.layers[number], layer, corner))
            };
            let layers = map.layers.iter().map(add).collect();
            whole.rooms.push(JoinedRoom { map, corner, layers });
        }
        Ok(whole)
    }
}

/// Whether two rooms whose sizes are known without reading them may touch.
fn are_near(one: &RoomPosition, other: &RoomPosition, cell: DVec2) -> bool {
    let (Some(size), Some(other_size)) = (one.size, other.size) else { return false };
    let overlap = (one.corner + size).min(other.corner + other_size) - one.corner.max(other.corner);
    one.plane == other.plane && overlap.cmpge(-cell).all()
}

fn cut_padding(mut rooms: Vec<&mut Member>) {
    while let Some(room) = rooms.pop() {
        for other in
            rooms.iter_mut().filter(|other| room.map.infinite_origin.is_some() || other.map.infinite_origin.is_some())
        {
            cut_to_a_seam(&mut other.footprint, &mut room.footprint, OVERLAP);
        }
    }
}

/// The same for layers of two rooms that are to be read as one.
fn likeness(layer: &MapLayer) -> String {
    let mut words = vec![if layer.has_parallax { "far" } else { "near" }, layer.art_only.unwrap_or_default()];
    for heading in &layer.labels {
        words.extend([heading.name.as_str(), &heading.class]);
        for property in &heading.properties {
            words.push(&property.name);
            words.extend(property.values.iter().filter_map(PropertyValue::text));
        }
    }
    words.join("\0")
}

/// Gives the index there of its first piece.
fn add_to(whole: &mut MapLayer, layer: &MapLayer, corner: IVec2) -> usize {
    let (first, shift) = (whole.pieces.len(), corner.as_dvec2());
    whole.pieces.extend(layer.pieces.iter().cloned().map(|mut piece| {
        piece.object.iter_mut().flat_map(|object| &mut object.points).for_each(|point| *point += shift);
        piece
    }));
    whole.blocks.extend(layer.blocks.iter().cloned().map(|mut block| {
        block.corner += shift;
        block.cells.iter_mut().filter(|cell| **cell != 0).for_each(|cell| *cell += first as u32);
        block
    }));
    first
}
