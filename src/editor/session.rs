//! Everything that the editor knows, apart from how it is laid out, and the commands that its buttons and keys give.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::IVec2;

use super::analysis::{Results, Wishes};
use super::notice::Notice;
use super::project::{GestureId, Project, Resolution, Scope};
use super::tools::Tools;
use super::trail::Trail;
use super::{Draft, Event, ExportSource, Request};
use crate::check::playtest::Finding;
use crate::engine::{Input, Timestep};
use crate::format::LevelName;
use crate::format::saves::Preferences;
use crate::rules::{GameState, Problem, Status, TICKS_PER_SECOND, TrialStart, Value};
use crate::screens::TrialPlayer;

/// A run that the editor is showing in place of the level at rest.
pub struct Demo {
    pub trail: Trail,
    /// The finding that the run shows, by its place in the list, or `None` for the winning route.
    pub finding: Option<usize>,
}

pub struct Session {
    pub project: Project,
    pub tools: Tools,
    pub results: Results,
    pub wishes: Wishes,
    pub player: TrialPlayer,
    /// The designer's last run.
    pub trail: Option<Trail>,
    pub demo: Option<Demo>,
    /// Whether the demo, or else the trail, is being played back.
    pub is_playing_back: bool,
    /// The cells of the keys and powers that play begins with.
    pub taken: Vec<IVec2>,
    /// Where changes to the tuning are written.
    pub scope: Scope,
    /// The message on show, and when it appeared.
    pub notice: Option<(Notice, f64)>,
    pub is_exporting: bool,
    /// Whether the files are kept in a browser, where every change is saved at once.
    pub is_in_browser: bool,
    /// The time of this frame, in seconds.
    pub now: f64,
    pub requests: Vec<Request>,
    /// Where the run in play began, for a restart.
    trial_start: TrialStart,
    timestep: Timestep,
    /// The export to ask for once the files that are being saved have been.
    pub export_after_save: Option<(ExportSource, PathBuf)>,
    watched: BTreeSet<PathBuf>,
    drafted_revision: u64,
}

impl Session {
    pub fn new(project: Project, preferences: Preferences) -> Self {
        let mut session = Self {
            tools: Tools::new(&project),
            project,
            results: Results::default(),
            wishes: Wishes::default(),
            player: TrialPlayer::new(preferences),
            trail: None,
            demo: None,
            is_playing_back: false,
            taken: Vec::new(),
            scope: Scope::default(),
            notice: None,
            is_exporting: false,
            is_in_browser: false,
            now: 0.0,
            requests: Vec::new(),
            trial_start: TrialStart::default(),
            timestep: Timestep::new(Duration::ZERO),
            export_after_save: None,
            watched: BTreeSet::new(),
            drafted_revision: 0,
        };
        session.results.follow(&session.project, None);
        session
    }

    pub fn notify(&mut self, notice: Notice) {
        self.notice = Some((notice, self.now));
    }

    /// Makes an edit, as [`Project::edit`] does. If it is refused, the reason is shown. Returns whether it was made.
    pub fn edit(
        &mut self,
        gesture: Option<GestureId>,
        change: impl FnOnce(&mut Project) -> Result<(), Problem>,
    ) -> bool {
        self.change_project(None, |project| project.edit(gesture, change))
    }

    /// Makes an edit as a part of `gesture`. If it is refused, all that the gesture has done is taken back, and the reason is
    /// returned and not shown.
    pub fn try_edit(
        &mut self,
        gesture: GestureId,
        change: impl FnOnce(&mut Project) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let mut result = Ok(());
        self.change_project(None, |project| {
            result = project.edit(Some(gesture), change);
            if result.is_ok() { Ok(()) } else { project.edit(Some(gesture), |_| Ok(())) }
        });
        result
    }

    /// Sets one setting of `[tuning]`, or removes it if `value` is `None`.
    pub fn retune(&mut self, gesture: Option<GestureId>, name: &str, value: Option<Value>) {
        let scope = self.scope;
        let set = |project: &mut Project| project.set_setting(scope, &["tuning", name], value.as_ref());
        self.change_project(Some(name), |project| project.edit(gesture, set));
    }

    /// Lets `change` do anything to the project, and then brings all that depends on the level up to date. `retuned` names
    /// the setting that it changes, if it changes nothing else. Returns whether it succeeded.
    pub fn change_project(
        &mut self,
        retuned: Option<&str>,
        change: impl FnOnce(&mut Project) -> Result<(), Problem>,
    ) -> bool {
        let old_name = self.project.name.clone();
        let old_level = self.project.level().cloned();
        let old_game = self.project.game_text();
        let result = change(&mut self.project);
        match &result {
            Ok(()) => _ = self.notice.take_if(|(notice, _)| matches!(notice, Notice::Failed(_))),
            Err(problem) => self.notify(Notice::Failed(problem.clone())),
        }
        if self.project.game_text() != old_game {
            self.results.forget_other_levels();
        }
        if !self.results.follow(&self.project, retuned) {
            return result.is_ok();
        }

        self.demo = None;
        self.is_playing_back = false;
        match self
            .project
            .level()
            .cloned()
            .zip(old_level)
            .filter(|_| self.project.name.path == old_name.path && self.project.name.room == old_name.room)
        {
            Some((level, old_level)) => {
                self.keep_run_as_trail();
                self.player.switch_level(&level);
                // A trail stays where it is while the designer builds against it, and follows any other change.
                let has_same_moves = level.settings() == old_level.settings();
                if let Some(trail) = self
                    .trail
                    .as_mut()
                    .filter(|_| !has_same_moves || level.terrain().size() != old_level.terrain().size())
                {
                    trail.replay_in(&level);
                }
            }
            None if self.project.name == old_name => self.stop_playing(),
            None => {
                self.player.stop();
                self.trail = None;
                self.taken.clear();
                self.tools.switch_level(&self.project);
            }
        }
        result.is_ok()
    }

    pub fn show_level(&mut self, name: &LevelName) {
        self.change_project(None, |project| {
            project.show_level(name.clone());
            Ok(())
        });
    }

    pub fn undo(&mut self) {
        self.tools.cancel_gesture();
        self.notice.take_if(|(notice, _)| matches!(notice, Notice::Restored));
        self.change_project(None, |project| {
            project.undo();
            Ok(())
        });
    }

    pub fn redo(&mut self) {
        self.tools.cancel_gesture();
        self.change_project(None, |project| {
            project.redo();
            Ok(())
        });
    }

    /// Asks the host to write every unsaved file. Nothing is written while another program's save is in conflict.
    pub fn save(&mut self) {
        self.take_in_saves(false);
        self.project.end_gesture();
        if self.project.workspace.conflict().is_none() {
            let writes = self.project.workspace.writes();
            self.notify(Notice::Saved(writes.iter().map(|write| write.path.clone()).collect()));
            self.requests.push(Request::Save(writes));
        }
    }

    /// Shows `image` behind a text level. A map names its own images.
    fn use_as_backdrop(&mut self, image: &Path) {
        let relative = self.project.workspace.files().relative_path(image, &self.project.name.path);
        let name = Value::Text(relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        let is_in_use = self.project.loaded.paths.iter().any(|path| path.file_name() == image.file_name());
        if !is_in_use
            && !self.project.is_map()
            && self.edit(None, |project| project.set_setting(Scope::Level, &["backdrop"], Some(&name)))
        {
            self.notify(Notice::UsedAsBackdrop(image.into()));
        }
    }

    /// Takes in what other programs have saved. `may_be_any_file` says that a file which isn't open may have changed too.
    fn take_in_saves(&mut self, may_be_any_file: bool) {
        let taken_in = self.project.take_in_saves();
        if taken_in.is_some() || may_be_any_file {
            self.results.forget_other_levels();
            self.change_project(None, |project| {
                project.read_again(taken_in.is_some());
                Ok(())
            });
        }
        if let Some(path) = taken_in {
            self.tools.cancel_gesture();
            self.notify(Notice::TakenIn(path));
        }
    }

    pub fn resolve_conflict(&mut self, path: &Path, resolution: Resolution) {
        let mut copy = None;
        self.change_project(None, |project| project.resolve_conflict(path, resolution).map(|path| copy = path));
        if resolution != Resolution::Theirs {
            self.save();
        }
        if let Some(copy) = copy {
            self.notify(Notice::KeptAsCopy(copy));
        }
    }

    pub fn restore(&mut self, draft: &Draft) -> bool {
        let mut has_changed = false;
        let is_restored =
            self.change_project(None, |project| project.restore(draft).map(|changed| has_changed = changed));
        if has_changed {
            self.notify(Notice::Restored);
        }
        is_restored
    }

    pub fn handle_event(&mut self, event: Event) {
        match event {
            Event::Analysed(analysis) => self.results.receive(analysis),
            Event::FilesChanged(paths) => {
                let has_other_file = paths.iter().any(|path| !self.project.workspace.is_open(path));
                self.take_in_saves(has_other_file);
            }
            Event::Saved(write, Ok(())) => {
                self.project.workspace.mark_saved(&write);
                self.export_if_saved();
            }
            Event::Saved(_, Err(problem)) | Event::Failed(problem) => {
                self.export_after_save = None;
                self.notify(Notice::Failed(problem));
            }
            Event::Exported(result) => {
                self.is_exporting = false;
                let is_download = self.is_in_browser;
                self.notify(result.map_or_else(Notice::Failed, |(page, notes)| Notice::Exported {
                    page,
                    notes,
                    is_download,
                }));
            }
            Event::Deleted(path) => self.notify(Notice::Deleted(path)),
            Event::ImageDropped(image) => self.use_as_backdrop(&image),
        }
        self.send_file_requests();
    }

    pub fn is_playing(&self) -> bool {
        self.player.state().is_some()
    }

    /// Begins to play, with the player's feet at `feet` or else at the level's start.
    pub fn play(&mut self, feet: Option<IVec2>) {
        self.trial_start = TrialStart { feet, taken: self.taken.clone() };
        if let Some(level) = self.project.level() {
            self.play_from(self.trial_start.state_in(level));
        }
    }

    pub fn play_from(&mut self, state: GameState) {
        self.tools.cancel_gesture();
        self.tools.selection = None;
        self.demo = None;
        self.is_playing_back = false;
        self.keep_run_as_trail();
        self.player.start(state);
    }

    pub fn stop_playing(&mut self) {
        self.keep_run_as_trail();
        self.player.stop();
    }

    fn keep_run_as_trail(&mut self) {
        if let Some(trail) = self.player.run().and_then(|(start, tape)| Trail::of_own_run(start, tape)) {
            self.trail = Some(trail);
        }
    }

    /// Plays back the run of the finding at `index`, from shortly before the moment that matters.
    pub fn show_finding(&mut self, index: usize) {
        if let Some(finding) = self.results.findings().get(index) {
            let trail = Trail::new(&finding.start, finding.tape.clone());
            self.show_demo(trail, Some(index), Finding::first_tick_to_show(finding));
        }
    }

    /// Plays back the easiest winning run that is known, or stops doing so.
    pub fn toggle_route(&mut self) {
        if self.demo.take().is_some_and(|demo| demo.finding.is_none()) {
            self.is_playing_back = false;
        } else if let Some((playtest, start)) = self.results.report().zip(self.project.loaded.start.as_ref())
            && let Some(tape) = playtest.route.as_ref().or(playtest.report.tape())
        {
            self.show_demo(Trail::new(start, tape.clone()), None, 0);
        }
    }

    fn show_demo(&mut self, mut trail: Trail, finding: Option<usize>, first_tick: u32) {
        self.stop_playing();
        trail.position = first_tick.min(trail.ticks());
        self.demo = Some(Demo { trail, finding });
        self.is_playing_back = true;
    }

    /// Returns the run that the timeline shows: the demo if there is one, and otherwise the designer's last run.
    pub fn shown_run(&mut self) -> Option<&mut Trail> {
        self.demo.as_mut().map(|demo| &mut demo.trail).or(self.trail.as_mut())
    }

    pub fn is_animating(&self) -> bool {
        self.is_playing() || self.is_playing_back
    }

    /// Returns how much of a tick has passed since the last one.
    pub fn tick_fraction(&self) -> f32 {
        self.timestep.fraction()
    }

    /// Passes `inputs` to the level in play, and runs the ticks that are due by the time `now`.
    pub fn advance_to(&mut self, now: f64, inputs: &[Input]) {
        self.now = now;
        self.notice.take_if(|(notice, since)| notice.lifetime().is_some_and(|seconds| now > *since + seconds));
        for &input in inputs {
            if self.player.handle(input)
                && let Some(level) = self.project.level()
            {
                self.play_from(self.trial_start.state_in(level));
            }
        }
        let now = Duration::from_secs_f64(now);
        if !self.is_animating() {
            self.timestep = Timestep::new(now);
        }
        for _ in 0..self.timestep.take_due_ticks(now, TICKS_PER_SECOND, Duration::from_secs(1) / TICKS_PER_SECOND) {
            self.tick_play();
            self.tick_playback();
        }
    }

    fn tick_play(&mut self) {
        let has_won = |player: &TrialPlayer| player.state().is_some_and(|state| state.status() == Status::Won);
        let had_won = has_won(&self.player);
        self.requests.extend(self.player.tick().into_iter().map(Request::Sound));
        if let Some((start, tape)) = self.player.run().filter(|_| !had_won && has_won(&self.player))
            && Some(start.guy()) == self.project.loaded.start.as_ref().map(GameState::guy)
        {
            self.results.add_own_win(tape.clone());
        }
    }

    /// Moves the demo or the trail on by a tick.
    fn tick_playback(&mut self) {
        if !self.is_playing_back {
            return;
        }
        let Some(run) = self.shown_run() else { return };
        if run.position < run.ticks() {
            run.position += 1;
        } else {
            self.is_playing_back = false;
        }
    }

    /// Tells the host what has changed in this frame.
    pub fn finish_frame(&mut self) {
        let focused_setting = self.wishes.focused_setting.clone();
        let wishes = std::mem::replace(&mut self.wishes, Wishes { focused_setting, ..Wishes::default() });
        if let Some(plan) = self.results.plan(&self.project, wishes) {
            self.requests.push(Request::Analyse(Box::new(plan)));
        }
        self.send_file_requests();
    }

    fn send_file_requests(&mut self) {
        let watched = self.project.watched_paths();
        if watched != self.watched {
            self.requests.push(Request::Watch(watched.iter().cloned().collect()));
            self.watched = watched;
        }
        if self.drafted_revision != self.project.workspace.revision {
            self.drafted_revision = self.project.workspace.revision;
            self.requests.push(Request::KeepDraft(self.project.draft()));
        }
    }
}
