//! From what a user types for LEVEL to a level: finds its files, and picks the reader.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Files, text};
use crate::rules::{Kinds, Level, LevelSpec, Problem, Source};

/// The name and text of each file in `assets/levels`, in order of name.
pub fn built_in_levels() -> &'static [(&'static str, &'static str)] {
    include!(concat!(env!("OUT_DIR"), "/levels.rs"))
}

/// All that it takes to find a level again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelName {
    /// A file or, if there is no such file, the name of a built-in level.
    pub path: PathBuf,
    /// Settings to lay over the level's own. Without one, `NAME.legend.toml` beside it is used if it is there.
    pub legend: Option<PathBuf>,
    /// One level of an LDtk project.
    pub room: Option<String>,
}

impl LevelName {
    /// A file or a built-in level, with no legend or room named.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The text of the built-in level that this names, unless a file has the name.
    pub fn built_in(&self) -> Option<&'static str> {
        let named = built_in_levels().iter().find(|(name, _)| self.path.as_os_str().eq_ignore_ascii_case(name));
        named.filter(|_| !self.path.is_file()).map(|&(_, text)| text)
    }

    /// The legend that applies: the one named, or else the one beside the level.
    pub fn legend_in_use(&self) -> Option<PathBuf> {
        self.legend.clone().or_else(|| self.legend_beside().filter(|path| path.exists()))
    }

    fn legend_beside(&self) -> Option<PathBuf> {
        self.built_in().is_none().then(|| self.path.with_extension("legend.toml"))
    }

    /// Reads and builds the level. `files` gains each file that it depends on, even when it fails.
    pub fn load(&self, kinds: &Kinds, files: &mut Files) -> Result<Arc<Level>, Problem> {
        Level::build(self.read(kinds, files)?, kinds).map_err(|problem| problem.in_file(self.path.display()))
    }

    /// Reads the level without building it.
    pub fn read(&self, kinds: &Kinds, files: &mut Files) -> Result<LevelSpec, Problem> {
        // A legend may appear there later.
        files.paths.extend(self.legend_beside().filter(|_| self.legend.is_none()));
        let source = self.source(files)?;
        let legend = self.legend_in_use().map(|path| files.text(&path)).transpose()?;
        let spec = match &self.room {
            Some(room) => Err(Problem::new(format!("there is no room `{room}`: only an LDtk project has rooms"))),
            None => text::read(&source, legend.as_ref(), kinds, files),
        };
        spec.map_err(|problem| problem.in_file(self.path.display()))
    }

    fn source(&self, files: &mut Files) -> Result<Arc<Source>, Problem> {
        if let Some(text) = self.built_in() {
            return Ok(Source::new(self.path.to_string_lossy(), text));
        }
        files.text(&self.path).map_err(|problem| if self.path.exists() { problem } else { not_found(&self.path) })
    }
}

fn not_found(path: &Path) -> Problem {
    let names: Vec<&str> = built_in_levels().iter().map(|&(name, _)| name).collect();
    let hint = if path.extension().is_none() {
        format!(", nor a built-in level: {}", names.join(", "))
    } else {
        String::new()
    };
    Problem::new(format!("no such file{hint}")).in_file(path.display())
}
