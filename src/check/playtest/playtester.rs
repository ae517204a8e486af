//! Runs a playtest, either a slice at a time or to its end.

use std::fmt;
use std::sync::Arc;
use std::task::Poll;

use super::memory::Memory;
use super::progress::Progress;
use super::report::{Playtest, Stage};
use super::skips::validate_needs;
use super::stages::run_all_stages;
use crate::check::budget::{Budget, TimeLimit};
use crate::check::jobs::{BoxedJob, Slice, Threads};
use crate::check::options::Options;
use crate::check::target::Target;
use crate::check::verdict::require_target;
use crate::rules::{GameState, Level, Problem};

/// The most runs that are handed on from one playtest to the next while the level can't be won.
const MAX_INHERITED_RUNS: usize = 4;

/// Plays `level` as a tester would, and reports its mistakes and its tightest timing. If no win is found, it suggests a
/// fix instead.
///
/// It fails if the level has no goal, or if its `needs` or `optional` has a name that can't be used.
///
/// ```
/// use boxhop::check::playtest::{FindingKind, playtest};
///
/// let pit = boxhop::start(&format!("......\n@....G\n{}######", "##..##\n".repeat(4)))?;
/// let found = playtest(pit.level(), &boxhop::check::Options::states(100_000))?;
/// assert!(found.complete && matches!(found.findings[0].kind, FindingKind::Trap { proved: true, .. }));
/// # Ok::<(), boxhop::Problem>(())
/// ```
pub fn playtest(level: &Arc<Level>, options: &Options) -> Result<Playtest, Problem> {
    Ok(Playtester::new(level, options)?.finish())
}

/// A playtest in progress. It does nothing until it is advanced, and its report can be read at any time.
///
/// It reads no clock unless [`Options::time`] is set, and needs no threads, so it runs in WebAssembly too. Under a limit
/// of states, its report is the same however it is sliced and on any number of threads.
///
/// ```
/// use boxhop::check::Options;
/// use boxhop::check::playtest::Playtester;
///
/// let options = Options::states(200_000);
/// let mut playtester = Playtester::new(boxhop::start(".......\n@.....G\n###.###")?.level(), &options)?;
/// while !playtester.is_finished() {
///     playtester.advance(1_000); // A few milliseconds. Draw a frame here.
/// }
/// // The designer fills the gap. Whatever that doesn't touch is kept.
/// let mut playtester = playtester.after_edit(boxhop::start(".......\n@.....G\n#######")?.level(), &options)?;
/// assert!(playtester.finish().complete);
/// # Ok::<(), boxhop::Problem>(())
/// ```
pub struct Playtester {
    level: Arc<Level>,
    options: Options,
    clock: Option<TimeLimit>,
    /// All the stages, as one job. It is `None` once they have ended, or a limit has stopped them.
    job: Option<BoxedJob<'static, ()>>,
    slice: Slice,
    progress: Arc<Progress>,
    memory: Arc<Memory>,
    threads: Threads,
}

impl Playtester {
    /// Prepares to playtest `level`. It fails if the level has no goal, or if its `needs` or `optional` has a name that
    /// can't be used.
    pub fn new(level: &Arc<Level>, options: &Options) -> Result<Self, Problem> {
        Self::with_memory(level, options.clone(), Memory::default())
    }

    /// Prepares to playtest `level`, which is an edited version of the level of this playtest, finished or not.
    ///
    /// It first tries the runs that this playtest has found. If only tiles have changed, it also keeps what is known of
    /// the parts of the level that are away from them.
    pub fn after_edit(&self, level: &Arc<Level>, options: &Options) -> Result<Self, Problem> {
        let mut options = options.clone();
        let found = self.report();
        if let Some(found) = &found {
            let findings = found.findings.iter().map(|finding| &finding.tape);
            options.known_runs.extend(found.report.tape().into_iter().chain(&found.route).chain(findings).cloned());
        }
        // While the level can't be won, the last win is kept for when the edit is undone.
        if found.as_ref().is_none_or(|found| found.report.tape().is_none()) {
            options.known_runs.extend(self.options.known_runs.iter().take(MAX_INHERITED_RUNS).cloned());
        }
        let was_interrupted = found.is_none_or(|found| !found.complete || found.report.tape().is_none());
        Self::with_memory(level, options, self.memory.after_edit(&self.level, level, was_interrupted))
    }

    fn with_memory(level: &Arc<Level>, options: Options, memory: Memory) -> Result<Self, Problem> {
        let start = GameState::new(level.clone());
        require_target(&start, Target::Win)?;
        validate_needs(level)?;
        let options = Options { target: Target::Win, ..options };
        let clock = Budget::new(&options).clock;
        let progress = Arc::new(Progress::default());
        progress.expect(&[Stage::FindingWin]);
        let memory = Arc::new(memory);
        let job = {
            let (options, progress, memory) = (options.clone(), progress.clone(), memory.clone());
            async move { run_all_stages(&start, Budget::with_clock(&options, clock), &memory, &progress).await }
        };
        let threads = Threads::new(options.threads);
        Ok(Self {
            level: level.clone(),
            options,
            clock,
            job: Some(Box::pin(job)),
            slice: Slice::default(),
            progress,
            memory,
            threads,
        })
    }

    /// Does about as much work as a search of `states` states, or all that is left if that is less. A thousand states
    /// take a few milliseconds.
    pub fn advance(&mut self, states: u64) {
        self.work(states, false);
    }

    /// Does the least work that can be done at once. On one thread that is less than any call of [`advance`](Self::advance)
    /// does, and usually under a millisecond, so use it where the same thread must also draw frames.
    pub fn advance_briefly(&mut self) {
        self.work(0, true);
    }

    fn work(&mut self, states: u64, may_interrupt: bool) {
        let Self { options, clock, job, slice, progress, threads, .. } = self;
        let pause_at = progress.states_spent().saturating_add(states);
        let budget = Budget::with_clock(options, *clock);
        threads.run(|| {
            while let Some(running) = job {
                let Poll::Ready((result, work)) = slice.poll(running.as_mut(), may_interrupt) else { break };
                progress.add_work(work);
                // The search for a win keeps to the limits by itself, so that it can say how far it got.
                let is_over_limit =
                    !progress.is_pending(Stage::FindingWin) && budget.allows(progress.states_spent(), 0).is_err();
                if result.is_some() || is_over_limit {
                    *job = None;
                } else if progress.states_spent() >= pause_at {
                    break;
                }
            }
        });
    }

    /// Returns whether there is nothing more to do, because the report is complete or a limit has been reached.
    pub fn is_finished(&self) -> bool {
        self.job.is_none()
    }

    /// Returns the report so far, or `None` if there is no verdict yet. Its findings are as sure as those of the last.
    pub fn report(&self) -> Option<Playtest> {
        self.progress.to_playtest(&self.level)
    }

    /// Does all the work that is left, and returns the report.
    pub fn finish(&mut self) -> Playtest {
        self.advance(u64::MAX);
        self.report().expect("no limit stops a playtest before its first verdict")
    }
}

impl fmt::Debug for Playtester {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Playtester")
            .field("level", &self.level)
            .field("is_finished", &self.is_finished())
            .finish_non_exhaustive()
    }
}
