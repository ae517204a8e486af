//! The level as its files give it at present.

use std::cell::OnceCell;
use std::path::PathBuf;

use super::workspace::Workspace;
use crate::format::editing::{GlyphTable, LevelText};
use crate::format::{LevelName, RoleMap, is_map_file};
use crate::rules::{GameState, Kinds, ParameterInfo, Problem};

/// Everything that is worked out from a level's files. It is made afresh after each edit.
#[derive(Default)]
pub struct Loaded {
    /// The level's first state, unless there is a `problem`.
    pub start: Option<GameState>,
    pub problem: Option<Problem>,
    pub text: Option<LevelText>,
    pub roles: OnceCell<Option<RoleMap>>,
    /// The settings of `[tuning]`, with the defaults that they have in this level.
    pub settings: Vec<ParameterInfo>,
    /// The legend that a map shares with the other maps of its tileset. It may not exist yet.
    pub tileset_legend: Option<PathBuf>,
    /// Every file that was read.
    pub paths: Vec<PathBuf>,
}

impl Loaded {
    pub fn read(name: &LevelName, kinds: &Kinds, workspace: &mut Workspace) -> Self {
        let mut loaded = Self::default();
        if name.path.as_os_str().is_empty() {
            return loaded;
        }
        // Opening a text level first makes sure that the level and its text come from the same bytes.
        let text = (!is_map_file(&name.path)).then(|| level_text(name, kinds, workspace));
        let mut files = workspace.files();
        // A file that can't be opened, such as a pipe, must not be read a second time.
        let level = files.refuse_pipe(&name.path).and_then(|()| name.load(kinds, &mut files));
        if files.refuse_pipe(&name.path).is_ok() {
            loaded.tileset_legend = name.tileset_legend_to_write(&files);
        }
        loaded.paths = files.paths;
        match level.and_then(|level| Ok((level, text.transpose()?))) {
            Ok((level, text)) => {
                loaded.text = text;
                loaded.settings = kinds.setting_table(&level.spec().tuning);
                loaded.start = Some(GameState::new(level));
            }
            Err(problem) => loaded.problem = Some(problem),
        }
        loaded
    }
}

/// Reads the text level `name`, in the form in which it can be painted.
pub fn level_text(name: &LevelName, kinds: &Kinds, workspace: &mut Workspace) -> Result<LevelText, Problem> {
    let file = workspace.read(&name.path)?;
    LevelText::parse(file.text(), GlyphTable::read(name, kinds, &mut workspace.files())?)
}
