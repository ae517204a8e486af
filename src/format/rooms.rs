//! The levels that one name stands for. Each is read only when it is wanted, so that few are in memory at once.

use std::{path::PathBuf, sync::Arc};

use super::game::MOST_LEVELS;
use super::level_name::may_be_project;
use super::map::{MapReader, Project, Quota};
use super::settings::Settings;
use super::{Extent, Files, Game, LevelName, Listed};
use crate::check::{CoinVerdict, Options, survey};
use crate::rules::{GameState, Kinds, Level, Problem, Source};

/// The proof needs no search, so this is only for the finer one.
const COIN_STATES: u64 = 5_000;

/// What [`LevelName::rooms`] finds.
#[non_exhaustive]
pub struct Rooms {
    /// Never empty.
    pub levels: Vec<Unread>,
    /// The rooms that have no start, and are joined to none that has.
    pub passed_over: Vec<String>,
}

/// A level that is yet to be read.
pub struct Unread {
    /// With its room, if it is one.
    pub name: LevelName,
    /// The project that it is a room of, and its index there.
    room: Result<Option<(Arc<Opened>, usize)>, Problem>,
}

/// A project that has been parsed, for its rooms to share.
struct Opened {
    project: Project,
    source: Arc<Source>,
    settings: Settings,
    paths: Vec<PathBuf>,
}

impl LevelName {
    /// Each level of an LDtk project or a Tiled world that has a start or can't be read, or failing any the first. Rooms
    /// that are joined are one. For a game's folder or its file, it is the levels that it lists.
    ///
    /// For any other level, or a name with a `room`, it is just that level. Rooms are loaded with or without the
    /// pixels of their images, as `files` says.
    pub fn rooms(&self, kinds: &Kinds, mut files: Files) -> Rooms {
        if let Some(path) = Game::find(&self.path, &files) {
            let unread = |name, room| Unread { name, room };
            let over =
                |it: Listed| unread(Self { legend: self.legend.clone().or(it.name.legend), ..it.name }, Ok(None));
            let no_room = Problem::new("a game has no rooms of its own; name the level's file").in_file(path.display());
            let levels = match Game::read(&path, kinds, &mut files) {
                Ok(_) if self.room.is_some() => vec![unread(self.clone(), Err(no_room))],
                Ok(game) => {
                    let shut = game.prove_coins(kinds, &files).err().map(|problem| unread(self.clone(), Err(problem)));
                    game.levels.into_iter().map(over).chain(shut).collect()
                }
                Err(problem) => vec![unread(self.clone(), Err(problem))],
            };
            return Rooms { levels, passed_over: Vec::new() };
        }
        let open = |reader: &MapReader, files: &mut Files| {
            Ok(reader.project(files)?.map(|project| (project, reader.source.clone(), reader.settings.clone())))
        };
        let may_have_rooms = self.room.is_none() && may_be_project(&self.path);
        let opened = match may_have_rooms.then(|| self.open(kinds, &mut files, |_, _| Ok(None), open)) {
            Some(Ok((Some((project, source, settings)), _))) => {
                Arc::new(Opened { project, source, settings, paths: std::mem::take(&mut files.paths) })
            }
            other => {
                let room = other.transpose().map(|_| None);
                return Rooms { levels: vec![Unread { name: self.clone(), room }], passed_over: Vec::new() };
            }
        };
        let (names, reader) = (opened.project.names(), opened.reader(self, kinds));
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
                let is_broken = || opened.project.room(index, &mut files.aside(), &mut Quota::memory()).is_err();
                let found = reader.rooms_with(&opened.project, index, &files);
                let (group, is_joined) = found.unwrap_or_else(|_| (vec![index], !is_broken()));
                group.into_iter().for_each(|it| _ = are_joined[it].get_or_insert(is_joined));
            }
            let (room, extent) = match are_joined[index] == Some(true) {
                true if levels.is_empty() => (None, Extent::Usual),
                true => (Some(names[index].clone()), Extent::Joined),
                false => (Some(names[index].clone()), Extent::Usual),
            };
            are_joined[index].get_or_insert(false);
            levels
                .push(Unread { name: Self { room, extent, ..self.clone() }, room: Ok(Some((opened.clone(), index))) });
        }
        let is_taken = |index| are_joined[index] == Some(true) || levels.iter().any(|it| it.index() == Some(index));
        let is_missing = |index| opened.project.missing_file(index, &files).is_some();
        let passed_over = (0..names.len())
            .filter(|&index| !is_taken(index) && !is_missing(index))
            .map(|index| names[index].clone())
            .collect();
        Rooms { levels, passed_over }
    }
}

impl Unread {
    /// As [`LevelName::load`], without parsing a project again.
    pub fn load(&self, kinds: &Kinds, files: &mut Files) -> Result<Arc<Level>, Problem> {
        let Some((opened, index)) = self.room.clone()? else { return self.name.load(kinds, files) };
        files.paths.extend_from_slice(&opened.paths);
        self.name.build(opened.reader(&self.name, kinds).spec_from(&opened.project, index, files), kinds)
    }

    fn index(&self) -> Option<usize> {
        Some(self.room.as_ref().ok()?.as_ref()?.1)
    }
}

impl Opened {
    fn reader<'a>(&'a self, name: &'a LevelName, kinds: &'a Kinds) -> MapReader<'a> {
        let (room, extent) = (name.room.as_deref(), name.extent);
        MapReader { source: &self.source, room, extent, settings: &self.settings, kinds }
    }
}

impl Game {
    /// Fails if it is proved that a world wants more coins than he can get to. A level that can't be read has any number.
    pub(crate) fn prove_coins(&self, kinds: &Kinds, files: &Files) -> Result<(), Problem> {
        let last = self.outline.worlds.iter().rposition(|world| world.coins > 0).unwrap_or(0);
        let files = files.aside().with_cache();
        let count = |listed: &Listed| {
            let level = listed.name.load(kinds, &mut Files { skips_pixels: true, ..files.aside() }).ok()?;
            let coins = survey(&GameState::new(level), &Options::states(COIN_STATES)).coins;
            Some(coins.iter().filter(|(_, finding)| *finding != CoinVerdict::OutOfReach).count())
        };
        let before = self.levels.iter().filter(|it| it.world < last);
        let coins = Vec::from_iter(before.map(|it| (it.world, count(it).unwrap_or(u32::MAX as usize / MOST_LEVELS))));
        self.outline.require_coins(coins.into_iter())
    }
}
