//! Works through a [`Plan`], about a millisecond at a time.

use std::collections::VecDeque;
use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Analysis, LevelSummary, Plan, ProbeReason, ProbeTask};
use crate::check::jobs::{WORK_PER_STATE, run_slice};
use crate::check::playtest::{Playtest, Playtester, Probe, probe_as_job};
use crate::check::{Options, Verdict, check_as_job, survey_as_job};
use crate::format::MoveRange;
use crate::rules::{Buttons, GameState, Level};
use crate::timeline::Tape;

/// The most work for one playtest, in states. It is about what `boxhop playtest` does in its ten seconds.
const PLAYTEST_STATES: u64 = 3_000_000;
/// Making a playtest's report takes time, so once it has a verdict that is done only after this many slices.
const SLICES_PER_REPORT: u64 = 40;
/// While a playtest is under way, one turn in this many goes to sliders that nobody has pointed at.
const TURNS_PER_IN_VIEW_PROBE: u64 = 16;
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
    /// The one search besides the playtest that is under way.
    search: Option<RunningSearch>,
    /// Counts the calls of `work`. The playtest takes turns with the other searches once it has a verdict.
    turn: u64,
}

/// A search's result, and the winning run that it found on the way.
type Found = (Analysis, Option<Tape<Buttons>>);

struct RunningSearch {
    job: Pin<Box<dyn Future<Output = Found>>>,
    /// Whether it is a probe of a slider that nobody has pointed at.
    is_in_view_probe: bool,
    cancel: Arc<AtomicBool>,
}

impl RunningSearch {
    fn new(plan: &Plan, job: impl Future<Output = Found> + 'static) -> Self {
        Self { job: Box::pin(job), is_in_view_probe: false, cancel: plan.cancel.clone() }
    }
}

struct RunningPlaytest {
    level: Arc<Level>,
    playtester: Playtester,
    last_sent: Option<Playtest>,
    slices: u64,
}

impl Analyst {
    /// Creates an analyst with nothing to do, whose playtests use this many `threads`.
    pub fn new(threads: usize) -> Self {
        Self { threads, plan: None, playtest: None, wins: VecDeque::new(), in_view_states: 0, search: None, turn: 0 }
    }

    /// Replaces the plan. Returns a result if there is one at once, such as that the level has no goal.
    pub fn follow(&mut self, plan: Plan) -> Option<Analysis> {
        self.search.take_if(|search| search.cancel.load(Ordering::Relaxed));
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
            Ok(playtester) => self.playtest = Some(RunningPlaytest { level, playtester, last_sent: None, slices: 0 }),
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
        self.plan.as_ref().is_none_or(|plan| {
            plan.cancel.load(Ordering::Relaxed)
                || !(self.is_playtesting() || self.search.is_some() || plan.has_extras())
        })
    }

    fn is_playtesting(&self) -> bool {
        self.playtest.as_ref().is_some_and(|running| !running.playtester.is_finished())
    }

    /// Does one slice of work, and returns its result if it has one.
    pub fn work(&mut self) -> Option<Analysis> {
        let mut plan = self.plan.take()?;
        let awaits_verdict =
            self.is_playtesting() && self.playtest.as_ref().is_some_and(|running| running.last_sent.is_none());
        if self.search.is_none() && !awaits_verdict {
            self.search = self.start_next_search(&mut plan);
        }
        self.turn += 1;
        let is_searchs_turn = match &self.search {
            _ if awaits_verdict => false,
            Some(search) => self.turn.is_multiple_of(if search.is_in_view_probe { TURNS_PER_IN_VIEW_PROBE } else { 2 }),
            None => false,
        };
        let result =
            if self.is_playtesting() && !is_searchs_turn { self.advance_playtest() } else { self.advance_search() };
        // A search that was cancelled has shown nothing.
        let is_cancelled = self.plan.insert(plan).cancel.load(Ordering::Relaxed);
        result.filter(|_| !is_cancelled)
    }

    fn advance_playtest(&mut self) -> Option<Analysis> {
        let RunningPlaytest { level, playtester, last_sent, slices } = self.playtest.as_mut()?;
        playtester.advance_briefly();
        *slices += 1;
        let is_finished = playtester.is_finished();
        if !is_finished && last_sent.is_some() && !slices.is_multiple_of(SLICES_PER_REPORT) {
            return None;
        }
        let found = playtester.report()?;
        if !is_finished && last_sent.as_ref().is_some_and(|last| !found.has_news_since(last)) {
            return None;
        }
        *last_sent = Some(found.clone());
        Some(Analysis::Playtest { level: level.clone(), report: Ok(Box::new(found)), is_finished })
    }

    fn advance_search(&mut self) -> Option<Analysis> {
        let search = self.search.as_mut()?;
        let (found, work) = run_slice(search.job.as_mut());
        if search.is_in_view_probe {
            self.in_view_states += work / WORK_PER_STATE;
        }
        let (analysis, win) = found?;
        self.search = None;
        if let Some(win) = win.filter(|win| !self.wins.contains(win)) {
            self.wins.push_front(win);
            self.wins.truncate(MAX_PROBE_WINS);
        }
        Some(analysis)
    }

    /// Takes the most urgent search off `plan`, and prepares it.
    fn start_next_search(&mut self, plan: &mut Plan) -> Option<RunningSearch> {
        if let Some(level) = plan.level.clone() {
            if std::mem::take(&mut plan.wants_move_range) {
                return Some(RunningSearch::new(plan, async move {
                    let range = MoveRange::search(&level).await;
                    (Analysis::MoveRange { level, range }, None)
                }));
            }
            if std::mem::take(&mut plan.wants_reach) {
                let options = self.options(plan, REACH_STATES);
                return Some(RunningSearch::new(plan, async move {
                    let survey = survey_as_job(&GameState::new(level.clone()), &options).await;
                    (Analysis::Reach { level, survey: Box::new(survey) }, None)
                }));
            }
        }
        if let Some(search) = self.start_check_of_other_level(plan) {
            return Some(search);
        }
        let task = plan.probes.pop_front()?;
        self.start_probe(plan, task)
    }

    fn start_probe(&mut self, plan: &Plan, task: ProbeTask) -> Option<RunningSearch> {
        let level = plan.level.clone()?;
        let is_in_view_probe = task.reason == ProbeReason::InView;
        if is_in_view_probe {
            if self.in_view_states >= IN_VIEW_STATES {
                return None;
            }
            self.in_view_states += level.terrain().size().element_product() as u64 / CELLS_PER_STATE;
        }
        let own_win = self.playtest.as_ref().and_then(|running| running.last_sent.as_ref()?.report.tape());
        let known_runs = own_win.into_iter().chain(&self.wins).chain(&plan.known_runs).cloned().collect();
        let limit = if task.reason == ProbeReason::SecondTry { SECOND_TRY_STATES } else { PROBE_STATES };
        let options = Options { known_runs, ..self.options(plan, limit) };
        let job = async move {
            let (probe, win) = match level.rebuilt_with(|spec| spec.tuning.set(&task.setting, task.value.clone())) {
                Ok(retuned) => probe_as_job(GameState::new(retuned), &options).await,
                Err(_) => (Probe { can_be_won: None, needs_hold: None }, None),
            };
            (Analysis::Probe { level, task, probe }, win)
        };
        Some(RunningSearch { is_in_view_probe, ..RunningSearch::new(plan, job) })
    }

    fn start_check_of_other_level(&self, plan: &mut Plan) -> Option<RunningSearch> {
        let others = plan.other_levels.as_mut()?;
        let (listed, known_runs) = others.levels.pop_front()?;
        let level = listed.name.load(&others.kinds, &mut others.files.untracked_without_pixels());
        let version = others.version;
        let options = Options { known_runs, ..self.options(plan, OTHER_LEVEL_STATES) };
        Some(RunningSearch::new(plan, async move {
            let name = level.as_ref().map_or(listed.key.clone(), |level| level.spec().name.clone());
            let report = match level {
                Ok(level) => check_as_job(&GameState::new(level), &options).await,
                Err(problem) => Err(problem),
            };
            let can_be_won = report.map(|report| match report.verdict {
                Verdict::Beatable(_) => Some(true),
                Verdict::Unbeatable => Some(false),
                Verdict::Unknown(_) => None,
            });
            (Analysis::OtherLevel { version, key: listed.key, summary: LevelSummary { name, can_be_won } }, None)
        }))
    }
}

impl Plan {
    /// Returns whether anything is wanted besides the playtest.
    fn has_extras(&self) -> bool {
        let has_other_levels = self.other_levels.as_ref().is_some_and(|others| !others.levels.is_empty());
        self.wants_reach || self.wants_move_range || !self.probes.is_empty() || has_other_levels
    }
}

impl fmt::Debug for Analyst {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Analyst").field("is_idle", &self.is_idle()).finish_non_exhaustive()
    }
}
