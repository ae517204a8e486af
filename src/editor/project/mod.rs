//! The level or the game that is open: its files, the level that they give, and the edits that can be undone.

mod game_edits;
mod history;
mod kind_edits;
mod level_edits;
mod loaded;
mod starters;
mod workspace;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::IVec2;

use crate::engine::one_line;
use crate::format::editing::LevelText;
use crate::format::{GAME_FILE, GameLink, GameManifest, LevelName, RoleMap, RoomExtent, is_map_file};
use crate::rules::{GameState, Kinds, Level, Problem};
use history::{History, Step};
pub use level_edits::Scope;
use loaded::Loaded;
pub use starters::free_path;
use workspace::Snapshot;
pub use workspace::{Draft, FileWrite, Workspace};

/// Names a drag or a spell of typing. Each edit under one name replaces the one before, so they are undone as one.
pub type GestureId = egui::Id;

/// Which version of a file to keep when both the editor and another program have changed it.
#[derive(Clone, Copy, PartialEq)]
pub enum Resolution {
    Mine,
    Theirs,
    /// The file stays as the other program saved it, and the editor's version goes in a new file beside it.
    Both,
}

pub struct Project {
    pub kinds: Kinds,
    pub workspace: Workspace,
    /// The level that is being edited. Its path is empty if a game was opened whose `game.toml` can't be read.
    pub name: LevelName,
    /// The `game.toml` that lists the level.
    pub game_file: Option<PathBuf>,
    /// What that file holds. It is `None` for a level with no game.
    pub game: Option<Result<GameManifest, Problem>>,
    pub loaded: Loaded,
    pub history: History,
    /// The levels that the level's file holds, once they have been asked for.
    rooms: OnceCell<Vec<LevelName>>,
    /// The gesture that made the last step, while it may still change it.
    gesture: Option<GestureId>,
    /// The glyphs that the level had when it was opened. The editor removes only those unused lines that it has added.
    original_glyphs: BTreeSet<char>,
    /// The keys that a map's legend had when it was opened or has got as answers, which the editor likewise leaves.
    original_keys: BTreeSet<String>,
}

impl Project {
    /// Opens the level or the game that `name` names, or starts a new one there.
    pub fn open(name: LevelName, kinds: &Kinds, mut workspace: Workspace) -> Self {
        let name = starters::create_if_missing(name, &mut workspace);
        let game_file = GameManifest::find(&name.path, &workspace.files());
        let mut project = Self {
            kinds: kinds.clone(),
            workspace,
            name: if game_file.is_some() { LevelName::default() } else { name },
            game_file,
            game: None,
            loaded: Loaded::default(),
            history: History::default(),
            rooms: OnceCell::new(),
            gesture: None,
            original_glyphs: BTreeSet::new(),
            original_keys: BTreeSet::new(),
        };
        project.read_game();
        project.show_level(project.name.clone());
        project
    }

    pub fn level(&self) -> Option<&Arc<Level>> {
        self.loaded.start.as_ref().map(GameState::level)
    }

    /// Returns the program's kinds, together with those that the level or its game defines.
    pub fn level_kinds(&self) -> &Kinds {
        self.level().map_or(&self.kinds, |level| level.kinds())
    }

    /// Returns the text of the level, unless it is a map or has an error.
    pub fn text(&self) -> Option<&LevelText> {
        self.loaded.text.as_ref()
    }

    /// Returns the size of the level in cells, or that of a map which gives no level yet.
    pub fn size(&self) -> IVec2 {
        self.level()
            .map(|level| level.terrain().size())
            .or_else(|| self.roles().map(RoleMap::size))
            .unwrap_or(IVec2::ONE)
    }

    pub fn is_map(&self) -> bool {
        is_map_file(&self.name.path)
    }

    /// Returns what each piece of a map is taken to be. It is read when it is first asked for after an edit.
    pub fn roles(&self) -> Option<&RoleMap> {
        let read = || self.name.role_map(&self.kinds, &mut self.workspace.files()).ok();
        self.loaded.roles.get_or_init(|| if self.is_map() { read() } else { None }).as_ref()
    }

    /// Returns how many cells of sky the level has above those of its map, as that of an infinite map does.
    pub fn sky_above_map(&self) -> IVec2 {
        self.level().zip(self.roles()).map_or(IVec2::ZERO, |(level, roles)| level.terrain().size() - roles.size())
    }

    /// Converts a `cell` of the level to the map's own coordinates. Returns `None` if it is outside the map.
    pub fn cell_in_map(&self, cell: IVec2) -> Option<IVec2> {
        let size = self.roles()?.size();
        Some(cell - self.sky_above_map()).filter(|cell| cell.cmpge(IVec2::ZERO).all() && cell.cmplt(size).all())
    }

    /// Lists the levels in the level's file. An LDtk project or a Tiled world may hold several.
    pub fn rooms(&self) -> &[LevelName] {
        self.rooms.get_or_init(|| {
            let whole_file = LevelName { room: None, extent: RoomExtent::Automatic, ..self.name.clone() };
            let found = whole_file.find_levels(&self.kinds, self.workspace.files().untracked_without_pixels());
            found.levels.into_iter().map(|level| level.name).collect()
        })
    }

    pub fn manifest(&self) -> Option<&GameManifest> {
        self.game.as_ref()?.as_ref().ok()
    }

    /// Returns what is wrong with the game's or the level's files, if anything is.
    pub fn problem(&self) -> Option<&Problem> {
        self.game.as_ref().and_then(|game| game.as_ref().err()).or(self.loaded.problem.as_ref())
    }

    /// Returns the name of the level's file, and of its room if it is one.
    pub fn title(&self) -> String {
        let file = self.name.path.file_name().unwrap_or(GAME_FILE.as_ref());
        one_line(&LevelName { path: file.into(), ..self.name.clone() }.to_string())
    }

    /// Returns the position of the level in its game's list.
    pub fn level_index(&self) -> Option<usize> {
        let levels = &self.manifest()?.levels;
        levels.iter().position(|listed| listed.name == self.name).or_else(|| {
            let identity = self.workspace.identity_of(&self.name.path);
            levels.iter().position(|listed| self.workspace.identity_of(&listed.name.path) == identity)
        })
    }

    /// Goes to the level `name`. Unsaved changes to other levels are kept.
    pub fn show_level(&mut self, name: LevelName) {
        self.name = name;
        self.gesture = None;
        self.read_level();
        self.original_glyphs = self.text().map(LevelText::known_glyphs).unwrap_or_default();
        self.original_keys = self.roles().map(RoleMap::legend_keys).unwrap_or_default();
    }

    /// Finds the level's game and reads its `game.toml`. If that no longer lists the level, its first level takes over.
    fn read_game(&mut self) {
        self.workspace.clear_cache();
        self.rooms.take();
        let mut files = self.workspace.files();
        self.game_file.take_if(|path| !self.workspace.has_file(path));
        self.name.game = self.game_file.clone().map(GameLink::File);
        self.game_file = self.name.game_file(&files);
        self.name.game = self.game_file.clone().map(GameLink::File);
        self.game = self.game_file.as_ref().map(|path| GameManifest::read(path, &self.kinds, &mut files));
        if let Some(game) = self.manifest().filter(|_| self.level_index().is_none()) {
            self.name = game.levels[0].name.clone();
        }
    }

    fn read_level(&mut self) {
        self.loaded = Loaded::read(&self.name, &self.kinds, &mut self.workspace);
    }

    /// Reads everything again that depends on the files at the `changed` paths.
    fn read_after_change<'a>(&mut self, mut changed: impl Iterator<Item = &'a PathBuf>) {
        let is_game_file = |path: &PathBuf| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(GAME_FILE));
        if changed.any(is_game_file) {
            self.read_game();
        }
        self.read_level();
    }

    /// Makes the changes that `change` makes to the files, as one step that can be undone.
    ///
    /// If `change` fails, or leaves an error in files that had none, nothing changes and the error is returned. If
    /// `gesture` made the last step, that step is replaced: `change` starts from the files as they were before it.
    pub fn edit(
        &mut self,
        gesture: Option<GestureId>,
        change: impl FnOnce(&mut Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let must_stay_valid = self.problem().is_none();
        self.edit_checked(gesture, change, must_stay_valid)
    }

    /// Replaces the whole text of the file at `path`, even with a text that has an error.
    pub fn retype(&mut self, gesture: GestureId, path: &Path, text: &str) -> Result<(), Problem> {
        self.edit_checked(Some(gesture), |project| project.workspace.edit_text(path, |_| Ok(text.into())), false)?;
        self.original_glyphs.extend(self.text().map(LevelText::known_glyphs).unwrap_or_default());
        Ok(())
    }

    fn edit_checked(
        &mut self,
        gesture: Option<GestureId>,
        change: impl FnOnce(&mut Self) -> Result<(), Problem>,
        must_stay_valid: bool,
    ) -> Result<(), Problem> {
        let shown = self.workspace.snapshot();
        let shown_level = self.name.clone();
        let replaced = self.history.last().filter(|_| gesture.is_some() && gesture == self.gesture);
        let replaces_last_step = replaced.is_some();
        if let Some(step) = replaced {
            self.workspace.apply(&step.files, Step::BEFORE);
        }
        let before = self.workspace.snapshot();

        let mut result = change(self);
        let changes = self.workspace.changes_since(&shown);
        if changes.is_empty() {
            return result;
        }
        if result.is_ok() {
            self.read_after_change(changes.keys());
            result = self.problem().filter(|_| must_stay_valid).cloned().map_or(Ok(()), Err);
        }
        if result.is_err() {
            self.workspace.apply(&changes, Step::BEFORE);
            self.name = shown_level;
            self.read_after_change(changes.keys());
            return result;
        }
        if replaces_last_step {
            self.history.pop();
        }
        let has_made_step = self.record_step(&before, shown_level);
        self.gesture = if has_made_step { gesture } else { None };
        Ok(())
    }

    /// Records what has changed since the snapshot `before` as a step. Returns whether anything has.
    fn record_step(&mut self, before: &Snapshot, level_before: LevelName) -> bool {
        let files = self.workspace.changes_since(before);
        if files.is_empty() {
            return false;
        }
        self.history.push(Step { files, levels: [level_before, self.name.clone()] });
        true
    }

    /// Makes the next edit a step of its own, whatever its gesture.
    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    pub fn undo(&mut self) {
        self.go_through_step(Step::BEFORE);
    }

    pub fn redo(&mut self) {
        self.go_through_step(Step::AFTER);
    }

    fn go_through_step(&mut self, side: usize) {
        self.gesture = None;
        let Some(step) = (if side == Step::BEFORE { self.history.undo() } else { self.history.redo() }) else { return };
        self.workspace.apply(&step.files, side);
        let changed: Vec<PathBuf> = step.files.keys().cloned().collect();
        let name_before = std::mem::replace(&mut self.name, step.levels[side].clone());
        self.read_after_change(changed.iter());
        if self.name != name_before {
            self.show_level(self.name.clone());
        }
    }

    /// Takes in what other programs have saved, as a step that can be undone. Returns a file that was taken in, if any was.
    pub fn take_in_saves(&mut self) -> Option<PathBuf> {
        let before = self.workspace.snapshot();
        self.workspace.take_in_saves();
        let taken_in = self.workspace.changes_since(&before).into_keys().next();
        if self.record_step(&before, self.name.clone()) {
            self.gesture = None;
        }
        taken_in
    }

    /// Reads the game and the level again, since a file that they use may have changed.
    pub fn read_again(&mut self, has_new_text: bool) {
        self.read_game();
        if has_new_text { self.show_level(self.name.clone()) } else { self.read_level() }
    }

    /// Ends the conflict in the file at `path`. Returns where the editor's version went, if both are kept.
    pub fn resolve_conflict(&mut self, path: &Path, resolution: Resolution) -> Result<Option<PathBuf>, Problem> {
        let [theirs, mine] = self.workspace.end_conflict(path)?;
        let copy = (resolution == Resolution::Both).then(|| starters::free_path(path, "mine", &self.workspace));
        let take_theirs = |project: &mut Self| {
            if let Some(copy) = &copy {
                project.workspace.write(copy, mine)?;
            }
            project.workspace.write(path, theirs)
        };
        if resolution != Resolution::Mine {
            self.edit_checked(None, take_theirs, false)?;
            self.read_again(true);
        }
        Ok(copy)
    }

    /// Lists the files that the open level is read from, and its game's other levels.
    pub fn paths_in_use(&self) -> impl Iterator<Item = &PathBuf> {
        let listed = self.manifest().into_iter().flat_map(|game| &game.levels).map(|listed| &listed.name.path);
        self.loaded.paths.iter().chain(listed).chain(&self.game_file)
    }

    /// Lists the files whose changes the editor must hear of.
    pub fn watched_paths(&self) -> BTreeSet<PathBuf> {
        self.paths_in_use().chain(self.workspace.open_paths()).cloned().collect()
    }

    fn subjects(&self) -> Vec<PathBuf> {
        let level_file = Some(&self.name.path).filter(|path| path.file_name().is_some());
        level_file.into_iter().chain(&self.game_file).map(|path| self.workspace.identity_of(path)).collect()
    }

    /// Returns the unsaved work. A new level that hasn't been touched isn't worth keeping.
    pub fn draft(&self) -> Option<Draft> {
        let has_work = self.workspace.has_unsaved_changes() && (self.history.can_undo() || self.history.can_redo());
        has_work.then(|| self.workspace.draft(self.subjects()))
    }

    pub fn is_subject_of(&self, draft: &Draft) -> bool {
        self.subjects().iter().any(|subject| draft.subjects.contains(subject))
    }

    /// Brings back the work in `draft`. Returns whether that has changed anything.
    pub fn restore(&mut self, draft: &Draft) -> Result<bool, Problem> {
        self.edit_checked(None, |project| project.workspace.restore(draft), false)?;
        Ok(self.history.can_undo())
    }
}
