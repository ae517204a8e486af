//! The levels that one name stands for. Each is read only when it is wanted, so that few are in memory at once.

use std::{path::PathBuf, sync::Arc};

use super::game::MAX_LEVELS;
use super::level_name::may_have_rooms;
use super::map::{MapReader, Project, Quota};
use super::settings::LevelSettings;
use super::{Files, GameManifest, LevelName, ListedLevel, RoomExtent};
use crate::check::{CoinVerdict, Options, survey};
use crate::rules::{GameState, Kinds, Level, Problem, SourceText};

/// The proof needs no search, so this is only for the finer one.
const COIN_STATES: u64 = 5_000;

/// What [`LevelName::rooms`] finds.
#[non_exhaustive]
pub struct FoundLevels {
    /// Never empty.
    pub levels: Vec<PendingLevel>,
    /// The rooms that have no start, and are joined to none that has.
    pub skipped_rooms: Vec<String>,
}

/// A level that is yet to be read.
pub struct PendingLevel {
    /// With its room, if it is one.
    pub name: LevelName,
    /// The project that it is a room of, and its index there.
    room: Result<Option<(Arc<ParsedProject>, usize)>, Problem>,
}

/// A project that has been parsed, for its rooms to share.
struct ParsedProject {
    project: Project,
    source: Arc<SourceText>,
    settings: LevelSettings,
    paths: Vec<PathBuf>,
}

impl LevelName {
    /// Each level of an LDtk project or a Tiled world that has a start or can't be read, or failing any the first. Rooms
    /// that are joined are one. For a game's folder or its file, it is the levels that it lists.
    ///
    /// For any other level, or a name with a `room`, it is just that level. Rooms are loaded with or without the
    /// pixels of their images, as `files` says.
    pub fn find_levels(&self, kinds: &Kinds, mut files: Files) -> FoundLevels {
        if let Some(path) = GameManifest::find(&self.path, &files) {
            let unread = |name, room| PendingLevel { name, room };
            let over =
                |it: ListedLevel| unread(Self { legend: self.legend.clone().or(it.name.legend), ..it.name }, Ok(None));
            let no_room = Problem::new("a game has no rooms of its own; name the level's file").in_file(path.display());
            let levels = match GameManifest::read(&path, kinds, &mut files) {
                Ok(_) if self.room.is_some() => vec![unread(self.clone(), Err(no_room))],
                Ok(game) => {
                    let shut = game
                        .check_reachable_coins(kinds, &files)
                        .err()
                        .map(|problem| unread(self.clone(), Err(problem)));
                    game.levels.into_iter().map(over).chain(shut).collect()
                }
                Err(problem) => vec![unread(self.clone(), Err(problem))],
            };
            return FoundLevels { levels, skipped_rooms: Vec::new() };
        }
        let open = |reader: &MapReader, files: &mut Files| {
            Ok(reader.read_project(files)?.map(|project| (project, reader.source.clone(), reader.settings.clone())))
        };
        let may_have_rooms = self.room.is_none() && may_have_rooms(&self.path);
        let opened = match may_have_rooms.then(|| self.open(kinds, &mut files, |_, _| Ok(None), open)) {
            Some(Ok((Some((project, source, settings)), _))) => {
                Arc::new(ParsedProject { project, source, settings, paths: std::mem::take(&mut files.paths) })
            }
            other => {
                let room = other.transpose().map(|_| None);
                return FoundLevels {
                    levels: vec![PendingLevel { name: self.clone(), room }],
                    skipped_rooms: Vec::new(),
                };
            }
        };
        let (names, reader) = (opened.project.room_names(), opened.reader(self, kinds));
        let mut starts =
            Vec::from_iter((0..names.len()).filter(|&it| !reader.lacks_start(&opened.project, it, &files)));
        starts.extend(starts.is_empty().then(|| opened.project.first_room(&files)));
        // For each room, once that is known, whether it is joined to others.
        let (mut are_joined, mut levels) = (vec![None; names.len()], Vec::new());
        for index in starts {
            if are_joined[index] == Some(true) {
                continue;
            } else if are_joined[index].is_none() && names.len() > 1 {
                // A room that can't be read is an error of the level that would hold it.
                let is_broken =
                    || opened.project.read_room(index, &mut files.untracked(), &mut Quota::memory()).is_err();
                let found = reader.connected_rooms(&opened.project, index, &files);
                let (group, is_joined) = found.unwrap_or_else(|_| (vec![index], !is_broken()));
                group.into_iter().for_each(|it| _ = are_joined[it].get_or_insert(is_joined));
            }
            let (room, extent) = match are_joined[index] == Some(true) {
                true if levels.is_empty() => (None, RoomExtent::Automatic),
                true => (Some(names[index].clone()), RoomExtent::Joined),
                false => (Some(names[index].clone()), RoomExtent::Automatic),
            };
            are_joined[index].get_or_insert(false);
            levels.push(PendingLevel {
                name: Self { room, extent, ..self.clone() },
                room: Ok(Some((opened.clone(), index))),
            });
        }
        let is_taken = |index| are_joined[index] == Some(true) || levels.iter().any(|it| it.index() == Some(index));
        let is_missing = |index| opened.project.missing_file(index, &files).is_some();
        let passed_over = (0..names.len())
            .filter(|&index| !is_taken(index) && !is_missing(index))
            .map(|index| names[index].clone())
            .collect();
        FoundLevels { levels, skipped_rooms: passed_over }
    }
}

impl PendingLevel {
    /// As [`LevelName::load`], without parsing a project again.
    pub fn load(&self, kinds: &Kinds, files: &mut Files) -> Result<Arc<Level>, Problem> {
        let Some((opened, index)) = self.room.clone()? else { return self.name.load(kinds, files) };
        files.paths.extend_from_slice(&opened.paths);
        self.name.build(opened.reader(&self.name, kinds).read_spec_from_room(&opened.project, index, files), kinds)
    }

    fn index(&self) -> Option<usize> {
        Some(self.room.as_ref().ok()?.as_ref()?.1)
    }
}

impl ParsedProject {
    fn reader<'a>(&'a self, name: &'a LevelName, kinds: &'a Kinds) -> MapReader<'a> {
        let (room, extent) = (name.room.as_deref(), name.extent);
        MapReader { source: &self.source, room, extent, settings: &self.settings, kinds }
    }
}

impl GameManifest {
    /// Fails if it is proved that a world wants more coins than he can get to. A level that can't be read has any number.
    pub(crate) fn check_reachable_coins(&self, kinds: &Kinds, files: &Files) -> Result<(), Problem> {
        let last = self.outline.worlds.iter().rposition(|world| world.coins > 0).unwrap_or(0);
        let files = files.untracked().with_cache();
        let count = |listed: &ListedLevel| {
            let level = listed.name.load(kinds, &mut Files { skips_pixels: true, ..files.untracked() }).ok()?;
            let coins = survey(&GameState::new(level), &Options::states(COIN_STATES)).coins;
            Some(coins.iter().filter(|(_, finding)| *finding != CoinVerdict::OutOfReach).count())
        };
        let before = self.levels.iter().filter(|it| it.world < last);
        let coins = Vec::from_iter(before.map(|it| (it.world, count(it).unwrap_or(u32::MAX as usize / MAX_LEVELS))));
        self.outline.check_coin_requirements(coins.into_iter())
    }
}
