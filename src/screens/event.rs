//! What the host program tells the game: the results of work with files and threads.

use std::sync::Arc;

use super::Campaign;
use crate::check::playtest::Playtest;
use crate::check::{Retuning, Survey};
use crate::format::Replay;
use crate::format::saves::{Preferences, Progress};
use crate::rules::{Level, Problem};

/// Something that has happened outside the game. Pass it to [`App::handle_event`](super::App::handle_event).
#[derive(Debug)]
pub enum AppEvent {
    /// The campaign has been loaded, together with the player's saved progress in it.
    CampaignLoaded(Box<Campaign>),
    /// A file of the level in play was saved, and the level has been read again.
    LevelReloaded(Result<Arc<Level>, Problem>),
    /// A file of the campaign was saved, and the campaign has been read again.
    CampaignReloaded(Result<Box<Campaign>, Problem>),
    /// The background check of this level has something to report.
    Search(Arc<Level>, SearchUpdate),
    /// Saved progress has been read that the game did not have yet, such as progress from another browser tab.
    ProgressRead(Progress),
    /// A best run has been read that the game did not have yet. The number is the digest of the run's level.
    BestRunRead(u64, Box<Replay>),
    /// The settings were changed elsewhere, such as in another browser tab.
    PreferencesChanged(Box<Preferences>),
    /// The host has a message to show the player for a few seconds, such as that a save failed.
    Notice(String),
}

/// A report from the background check of a level that is being edited.
#[derive(Debug)]
pub enum SearchUpdate {
    /// The check has started.
    Started,
    /// The playtest knows whether the level can be won, and is still looking for findings.
    PlaytestProgress(Box<Playtest>),
    /// The playtest has finished, or could not be run.
    PlaytestFinished(Result<Box<Playtest>, Problem>),
    /// The survey of where the player can get to is ready.
    SurveyReady(Box<Survey>),
    /// These changes to the player's moves would suit the map. The list is empty if there is nothing to suggest.
    TuningSuggested(Retuning),
}
