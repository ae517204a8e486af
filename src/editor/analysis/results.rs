//! What the analyst has found out about the level that is open, and what is still to be asked.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Analysis, LevelSummary, OtherLevels, Plan, ProbeReason, ProbeTask};
use crate::check::playtest::{Finding, Playtest, Probe};
use crate::check::{Survey, Verdict, has_goal};
use crate::editor::project::Project;
use crate::format::{GhostFolder, LevelName, MoveRange};
use crate::rules::{Buttons, Level, Problem, Value};
use crate::timeline::Tape;

/// What the panels that are on the screen would like to show. They fill it in afresh in each frame.
#[derive(Clone, Default, PartialEq)]
pub struct Wishes {
    pub reach: bool,
    pub move_range: bool,
    pub other_levels: bool,
    /// Each setting that is in view, with the values that its slider can take, the nearest to its own first.
    pub ranges: Vec<(String, Vec<Value>)>,
    /// The setting that the designer last pointed at.
    pub focused_setting: Option<String>,
    /// Whether the pointer is still on that setting.
    pub is_pointing_at_setting: bool,
}

#[derive(Default)]
pub struct Results {
    level: Option<Arc<Level>>,
    level_name: LevelName,
    /// It is `None` until there is a verdict.
    pub playtest: Option<Result<Box<Playtest>, Problem>>,
    pub is_playtest_finished: bool,
    /// The last survey. It stays until the next arrives, so that the tint doesn't blink at each stroke.
    pub survey: Option<Box<Survey>>,
    pub is_survey_current: bool,
    pub move_range: Option<MoveRange>,
    /// For each setting and each value, as it is typed, what a probe has shown and whether that was its second try.
    probes: BTreeMap<String, BTreeMap<String, (Probe, bool)>>,
    /// By each level's key.
    pub other_levels: BTreeMap<String, LevelSummary>,
    /// Grows whenever the other levels may have changed.
    game_version: u64,
    ghosts: Option<GhostFolder>,
    own_win: Option<Tape<Buttons>>,
    /// The wishes that the analyst's plan was made for, or `None` if it needs a new plan.
    planned: Option<Wishes>,
    cancel: Arc<AtomicBool>,
}

impl Results {
    /// Forgets what no longer holds, if the level of `project` isn't the one that the results are about. Returns whether
    /// it isn't. If only the setting `retuned` has changed, its own range still holds.
    pub fn follow(&mut self, project: &Project, retuned: Option<&str>) -> bool {
        if self.level.as_ref().map(Arc::as_ptr) == project.level().map(Arc::as_ptr) && self.level_name == project.name {
            return false;
        }
        if self.level_name != project.name {
            self.level_name = project.name.clone();
            self.survey = None;
            self.own_win = None;
        }
        if let Some(key) = key_of_open_level(project) {
            self.other_levels.remove(key);
        }
        self.level = project.level().cloned();
        self.playtest = None;
        self.is_playtest_finished = false;
        self.is_survey_current = false;
        self.move_range = None;
        self.probes.retain(|setting, _| Some(setting.as_str()) == retuned);
        self.planned = None;
        std::mem::take(&mut self.cancel).store(true, Ordering::Relaxed);
        true
    }

    /// Forgets the verdicts on the game's other levels, since their files or their shared settings may have changed.
    pub fn forget_other_levels(&mut self) {
        self.other_levels.clear();
        self.ghosts = None;
        self.game_version += 1;
        self.planned = None;
    }

    /// Records that the designer has won the level from its start with these buttons, which proves that it can be won.
    pub fn add_own_win(&mut self, win: Tape<Buttons>) {
        self.own_win = Some(win);
        self.planned = None;
    }

    pub fn receive(&mut self, analysis: Analysis) {
        let is_current = |level: &Arc<Level>| self.level.as_ref().is_some_and(|current| Arc::ptr_eq(current, level));
        match analysis {
            Analysis::Playtest { level, report, is_finished } if is_current(&level) => {
                self.playtest = Some(report);
                self.is_playtest_finished = is_finished;
            }
            Analysis::Reach { level, survey } if is_current(&level) => {
                self.survey = Some(survey);
                self.is_survey_current = true;
            }
            Analysis::MoveRange { level, range } if is_current(&level) => self.move_range = Some(range),
            Analysis::Probe { level, task, probe } if is_current(&level) => {
                if task.reason == ProbeReason::Focused && !is_decided(probe) {
                    // The next plan may have a second try at it.
                    self.planned = None;
                }
                let known = self.probes.entry(task.setting).or_default();
                known.insert(task.value.to_string(), (probe, task.reason == ProbeReason::SecondTry));
            }
            Analysis::OtherLevel { version, key, summary } if version == self.game_version => {
                self.other_levels.insert(key, summary);
            }
            _ => {}
        }
    }

    pub fn report(&self) -> Option<&Playtest> {
        self.playtest.as_ref()?.as_deref().ok()
    }

    pub fn findings(&self) -> &[Finding] {
        self.report().map_or(&[], |playtest| &playtest.findings)
    }

    /// Returns the verdict on the open level, in the form that the list of levels shows. It is `None` until there is one.
    pub fn own_summary(&self) -> Option<LevelSummary> {
        let can_be_won = self.playtest.as_ref()?.as_ref().map(|playtest| match playtest.report.verdict {
            Verdict::Beatable(_) => Some(true),
            Verdict::Unbeatable => Some(false),
            Verdict::Unknown(_) => None,
        });
        Some(LevelSummary {
            name: self.level.as_ref()?.spec().name.clone(),
            can_be_won: can_be_won.map_err(Problem::clone),
        })
    }

    /// Returns what is known of the level with `setting` at exactly this `value`.
    pub fn probe(&self, setting: &str, value: &Value) -> Option<Probe> {
        Some(self.probes.get(setting)?.get(&value.to_string())?.0)
    }

    /// Returns a plan for what is still missing of `wishes`, unless the analyst has one already.
    pub fn plan(&mut self, project: &Project, wishes: Wishes) -> Option<Plan> {
        if self.planned.as_ref() == Some(&wishes) {
            return None;
        }
        if let (None, Some(game), Some(path)) = (&self.ghosts, project.manifest(), &project.game_file) {
            self.ghosts = Some(GhostFolder::read(game, path, &mut project.workspace.files()));
        }
        let listed = project.manifest().map_or(&[][..], |game| &game.levels);
        let ghosts_of =
            |index: usize| self.ghosts.as_ref().map_or(Vec::new(), |ghosts| ghosts.runs_for(&listed[index]));
        let open_index = project.level_index();
        let other_levels = wishes.other_levels.then(|| {
            let missing = (0..listed.len())
                .filter(|&index| Some(index) != open_index && !self.other_levels.contains_key(&listed[index].key));
            OtherLevels {
                levels: missing.map(|index| (listed[index].clone(), ghosts_of(index))).collect(),
                kinds: project.kinds.clone(),
                files: project.workspace.files(),
                version: self.game_version,
            }
        });
        let plan = Plan {
            level: self.level.clone(),
            known_runs: self.own_win.iter().cloned().chain(open_index.into_iter().flat_map(ghosts_of)).collect(),
            wants_reach: wishes.reach && !self.is_survey_current && self.level.is_some(),
            wants_move_range: wishes.move_range && self.move_range.is_none() && self.level.is_some(),
            probes: self.missing_probes(&wishes),
            other_levels,
            cancel: self.cancel.clone(),
        };
        self.planned = Some(wishes);
        Some(plan)
    }

    /// Lists the probes that `wishes` still needs, in order. Each band grows outward from its slider's handle.
    fn missing_probes(&self, wishes: &Wishes) -> VecDeque<ProbeTask> {
        let mut tasks: Vec<(usize, ProbeTask)> = Vec::new();
        for (setting, values) in wishes.ranges.iter().filter(|_| self.level.as_deref().is_some_and(has_goal)) {
            let is_focused = wishes.focused_setting.as_ref() == Some(setting);
            let is_pointed_at = is_focused && wishes.is_pointing_at_setting;
            for (distance, value) in values.iter().enumerate() {
                let reason = match self.probes.get(setting).and_then(|known| known.get(&value.to_string())) {
                    None if is_focused => ProbeReason::Focused,
                    None => ProbeReason::InView,
                    Some(&(probe, false)) if is_pointed_at && !is_decided(probe) => ProbeReason::SecondTry,
                    Some(_) => continue,
                };
                tasks.push((distance, ProbeTask { setting: setting.clone(), value: value.clone(), reason }));
            }
        }
        tasks.sort_by_key(|(distance, task)| (task.reason, *distance));
        tasks.into_iter().map(|(_, task)| task).collect()
    }
}

fn is_decided(probe: Probe) -> bool {
    probe.can_be_won == Some(false) || probe.needs_hold.is_some()
}

fn key_of_open_level(project: &Project) -> Option<&str> {
    Some(&project.manifest()?.levels[project.level_index()?].key)
}
