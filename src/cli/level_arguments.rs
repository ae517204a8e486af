//! The options that choose how a level is read.

use std::path::{Path, PathBuf};

use super::paths::is_pattern;
use crate::format::{Files, LevelName, RoomExtent};
use crate::rules::{Detail, Problem};

/// `--legend`, `--room` and `--from`, which every command that reads a level takes.
#[derive(clap::Args, Clone, Default)]
pub struct LevelArguments {
    /// A file of settings that override the level's own [default: NAME.legend.toml beside the level]
    #[arg(long, value_name = "FILE")]
    pub legend: Option<PathBuf>,
    /// Use only this room, which is a level of an LDtk project or a map of a Tiled world
    #[arg(long, value_name = "NAME")]
    pub room: Option<String>,
    /// Use this room and all the rooms that are joined to it
    #[arg(long, value_name = "NAME", conflicts_with = "room")]
    pub from: Option<String>,
}

/// A command was given something other than the single level that it needs.
#[derive(Debug)]
pub enum LevelArgumentError {
    /// `--legend`, `--room` or `--from` was used with a whole game.
    OptionsNeedOneLevel,
    /// The level's name is a pattern with `*` or `?`.
    Pattern { command: &'static str },
    /// Several files were named, usually because the shell expanded a pattern.
    SeveralFiles { command: &'static str, count: usize },
}

impl Detail for LevelArgumentError {}

impl LevelArguments {
    /// Returns the options that give the legend file and the rooms of `name`.
    #[cfg(has_editor)]
    pub fn that_give(name: &LevelName) -> Self {
        let is_joined = name.extent == RoomExtent::Joined;
        let room = name.room.clone();
        Self {
            legend: name.legend.clone(),
            room: room.clone().filter(|_| !is_joined),
            from: room.filter(|_| is_joined),
        }
    }

    /// Returns the full name of the level that the user typed as `path`, with these options applied.
    pub fn level_name(&self, path: &Path) -> LevelName {
        self.apply_to(LevelName::find(path, &Files::default()))
    }

    /// Returns `name` with its legend and its room replaced by any that were given on the command line.
    pub fn apply_to(&self, mut name: LevelName) -> LevelName {
        if self.legend.is_some() {
            name.legend = self.legend.clone();
        }
        // `--room` names one room, while `--from` also takes in every room that is joined to it.
        if self.room.is_some() {
            name.room = self.room.clone();
            name.extent = RoomExtent::Automatic;
        } else if self.from.is_some() {
            name.room = self.from.clone();
            name.extent = RoomExtent::Joined;
        }
        name
    }

    /// Fails if any of these options was given. Call this when the input is a whole game, to which they can't apply.
    pub fn refuse_for_game(&self) -> Result<(), Problem> {
        if self.legend.is_some() || self.room.is_some() || self.from.is_some() {
            return Err(Problem::new(LevelArgumentError::OptionsNeedOneLevel));
        }
        Ok(())
    }
}

/// Fails if `command`, which takes one file, was given a pattern as its `input`, or any `extra_inputs` after it.
pub fn require_one_input(command: &'static str, input: &Path, extra_inputs: &[PathBuf]) -> Result<(), Problem> {
    if !extra_inputs.is_empty() {
        return Err(Problem::new(LevelArgumentError::SeveralFiles { command, count: 1 + extra_inputs.len() }));
    }
    if is_pattern(input) {
        return Err(Problem::new(LevelArgumentError::Pattern { command }).in_file(input.display()));
    }
    Ok(())
}
