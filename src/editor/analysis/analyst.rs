//! Works through a [`Plan`], a few milliseconds at a time.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Analysis, LevelSummary, Plan, ProbeReason, ProbeTask};
use crate::check::playtest::{Playtest, Playtester, Probe, ProbeReport, probe};
use crate::check::{Options, Verdict, check, survey};
use crate::rules::{Buttons, GameState, Level};
use crate::timeline::Tape;

/// The most work for one playtest, in states. It is about what `boxhop playtest` does in its ten seconds.
const PLAYTEST_STATES: u64 = 3_000_000;
const STATES_PER_SLICE: u64 = 2_000;
const REACH_STATES: u64 = 100_000;
/// The limit for one position of a slider.
const PROBE_STATES: u64 = 4_000;
const SECOND_TRY_STATES: u64 = 60_000;
/// The most work after an edit on sliders that nobody has pointed at. It keeps an editor that is left alone from being busy.
const IN_VIEW_STATES: u64 = 400_000;
/// Building a level with this many cells takes about as long as searching one state.
const CELLS_PER_STATE: u64 = 8;
const OTHER_LEVEL_STATES: u64 = 200_000;
/// The bytes that a search may use. It is low because the designer has other programs open.
const SEARCH_MEMORY: usize = 256 << 20;
/// How many wins at other positions of the sliders are kept. One of them often wins at the next position too.
const MAX_PROBE_WINS: usize = 4;

/// Does the searches that an editor asks for. It reads no clock and starts no thread of its own beyond its limit.
pub struct Analyst {
    threads: usize,
    plan: Option<Plan>,
    playtest: Option<RunningPlaytest>,
    /// Wins of the level with the same or a similar tuning, the latest first.
    wins: VecDeque<Tape<Buttons>>,
    /// How much of [`IN_VIEW_STATES`] has been used on this version of the level.
    in_view_states: u64,
    /// Whether the playtest has the next turn. It takes turns with the other searches once it has a verdict.
    is_playtests_turn: bool,
}

struct RunningPlaytest {
    level: Arc<Level>,
    playtester: Playtester,
    last_sent: Option<Playtest>,
}

impl Analyst {
    /// Creates an analyst with nothing to do, whose playtests use this many `threads`.
    pub fn new(threads: usize) -> Self {
        Self { threads, plan: None, playtest: None, wins: VecDeque::new(), in_view_states: 0, is_playtests_turn: true }
    }

    /// Replaces the plan. Returns a result if there is one at once, such as that the level has no goal.
    pub fn follow(&mut self, plan: Plan) -> Option<Analysis> {
        let has_new_runs = self.plan.as_ref().is_none_or(|old| old.known_runs != plan.known_runs);
        let options = Options { known_runs: plan.known_runs.clone(), ..self.options(&plan, PLAYTEST_STATES) };
        let level = self.plan.insert(plan).level.clone()?;
        if let Some(running) = self.playtest.as_ref().filter(|running| Arc::ptr_eq(&running.level, &level)) {
            let has_win = running.last_sent.as_ref().is_some_and(|found| found.report.tape().is_some());
            if has_win || !has_new_runs {
                return None;
            }
        }
        self.in_view_states = 0;
        let started = match self.playtest.take() {
            Some(previous) => previous.playtester.after_edit(&level, &options),
            None => Playtester::new(&level, &options),
        };
        match started {
            Ok(playtester) => self.playtest = Some(RunningPlaytest { level, playtester, last_sent: None }),
            Err(problem) => return Some(Analysis::Playtest { level, report: Err(problem), is_finished: true }),
        }
        None
    }

    fn options(&self, plan: &Plan, states: u64) -> Options {
        Options {
            memory: SEARCH_MEMORY,
            cancel: plan.cancel.clone(),
            threads: Some(self.threads),
            ..Options::states(states)
        }
    }

    /// Returns whether the plan has been carried out, or has been cancelled.
    pub fn is_idle(&self) -> bool {
        self.plan
            .as_ref()
            .is_none_or(|plan| plan.cancel.load(Ordering::Relaxed) || !(self.is_playtesting() || plan.has_extras()))
    }

    fn is_playtesting(&self) -> bool {
        self.playtest.as_ref().is_some_and(|running| !running.playtester.is_finished())
    }

    /// Does one piece of work, and returns its result if it has one.
    pub fn work(&mut self) -> Option<Analysis> {
        let mut plan = self.plan.take()?;
        let awaits_verdict = self.playtest.as_ref().is_some_and(|running| running.last_sent.is_none());
        self.is_playtests_turn = !self.is_playtests_turn;
        let result = if self.is_playtesting() && (awaits_verdict || self.is_playtests_turn || !plan.has_extras()) {
            self.advance_playtest()
        } else if let Some(level) = plan.level.clone().filter(|_| std::mem::take(&mut plan.wants_reach)) {
            let survey = survey(&GameState::new(level.clone()), &self.options(&plan, REACH_STATES));
            Some(Analysis::Reach { level, survey: Box::new(survey) })
        } else if plan.other_levels.as_ref().is_some_and(|others| !others.levels.is_empty()) {
            self.check_other_level(&mut plan)
        } else {
            plan.probes.pop_front().and_then(|task| self.probe(&plan, task))
        };
        // A search that was cancelled has shown nothing.
        let is_cancelled = self.plan.insert(plan).cancel.load(Ordering::Relaxed);
        result.filter(|_| !is_cancelled)
    }

    fn advance_playtest(&mut self) -> Option<Analysis> {
        let RunningPlaytest { level, playtester, last_sent } = self.playtest.as_mut()?;
        playtester.advance(STATES_PER_SLICE);
        let found = playtester.report()?;
        let is_finished = playtester.is_finished();
        if !is_finished && last_sent.as_ref().is_some_and(|last| !found.has_news_since(last)) {
            return None;
        }
        *last_sent = Some(found.clone());
        Some(Analysis::Playtest { level: level.clone(), report: Ok(Box::new(found)), is_finished })
    }

    fn probe(&mut self, plan: &Plan, task: ProbeTask) -> Option<Analysis> {
        let level = plan.level.clone()?;
        if task.reason == ProbeReason::InView && self.in_view_states >= IN_VIEW_STATES {
            return None;
        }
        let Ok(retuned) = level.rebuilt_with(|spec| spec.tuning.set(&task.setting, task.value.clone())) else {
            return Some(Analysis::Probe { level, task, probe: Probe { can_be_won: None, needs_hold: None } });
        };
        let own_win = self.playtest.as_ref().and_then(|running| running.last_sent.as_ref()?.report.tape());
        let known_runs = own_win.into_iter().chain(&self.wins).chain(&plan.known_runs).cloned().collect();
        let limit = if task.reason == ProbeReason::SecondTry { SECOND_TRY_STATES } else { PROBE_STATES };
        let ProbeReport { probe, win, states } = probe(&retuned, &Options { known_runs, ..self.options(plan, limit) });
        if task.reason == ProbeReason::InView {
            self.in_view_states += states + level.terrain().size().element_product() as u64 / CELLS_PER_STATE;
        }
        if let Some(win) = win.filter(|win| !self.wins.contains(win)) {
            self.wins.push_front(win);
            self.wins.truncate(MAX_PROBE_WINS);
        }
        Some(Analysis::Probe { level, task, probe })
    }

    fn check_other_level(&self, plan: &mut Plan) -> Option<Analysis> {
        let options = self.options(plan, OTHER_LEVEL_STATES);
        let others = plan.other_levels.as_mut()?;
        let (listed, known_runs) = others.levels.pop_front()?;
        let level = listed.name.load(&others.kinds, &mut others.files.untracked_without_pixels());
        let name = level.as_ref().map_or(listed.key.clone(), |level| level.spec().name.clone());
        let report = level.and_then(|level| check(&GameState::new(level), &Options { known_runs, ..options }));
        let can_be_won = report.map(|report| match report.verdict {
            Verdict::Beatable(_) => Some(true),
            Verdict::Unbeatable => Some(false),
            Verdict::Unknown(_) => None,
        });
        Some(Analysis::OtherLevel {
            version: others.version,
            key: listed.key,
            summary: LevelSummary { name, can_be_won },
        })
    }
}

impl Plan {
    /// Returns whether anything is wanted besides the playtest.
    fn has_extras(&self) -> bool {
        let has_other_levels = self.other_levels.as_ref().is_some_and(|others| !others.levels.is_empty());
        self.wants_reach || !self.probes.is_empty() || has_other_levels
    }
}

impl fmt::Debug for Analyst {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Analyst").field("is_idle", &self.is_idle()).finish_non_exhaustive()
    }
}
