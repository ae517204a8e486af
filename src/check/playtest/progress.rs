//! The results of a playtest so far. Its jobs publish each result as soon as they have it, so a playtest can be stopped
//! at any moment.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::findings::{Finding, FindingKind, TrapEvidence};
use super::report::{Playtest, Slack, Stage};
use super::skips::{distinct_skips, is_listed};
use super::slack::{HardestChange, RouteStep, hardest_change};
use crate::check::contradiction::Contradiction;
use crate::check::jobs::WORK_PER_STATE;
use crate::check::report::Report;
use crate::rules::{Buttons, Level};
use crate::timeline::Tape;

#[derive(Default)]
struct Results {
    report: Option<Report>,
    /// Jobs that run at once have different keys, so the order of the findings doesn't depend on which ends first.
    findings: BTreeMap<(Stage, usize), Vec<Finding>>,
    slack: Option<Option<HardestChange>>,
    route: Option<Tape<Buttons>>,
    /// The stages that are running, or still to come.
    pending: BTreeSet<Stage>,
    cut_short: BTreeSet<Stage>,
    contradiction: Option<Contradiction>,
    work: u64,
}

/// The results of one playtest, which all its jobs share.
#[derive(Default)]
pub struct Progress(Mutex<Results>);

impl Progress {
    fn lock(&self) -> MutexGuard<'_, Results> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records that `stages` are to be done. They count as unfinished until then.
    pub fn expect(&self, stages: &[Stage]) {
        self.lock().pending.extend(stages);
    }

    pub fn finish(&self, stage: Stage) {
        self.lock().pending.remove(&stage);
    }

    pub fn is_pending(&self, stage: Stage) -> bool {
        self.lock().pending.contains(&stage)
    }

    /// Records that a limit has kept `stage` from doing all its work, even if it goes on to finish.
    pub fn cut_short(&self, stage: Stage) {
        self.lock().cut_short.insert(stage);
    }

    /// Takes up a `stage` again that had been cut short.
    pub fn resume(&self, stage: Stage) {
        let mut results = self.lock();
        results.cut_short.remove(&stage);
        results.pending.insert(stage);
    }

    pub fn add_work(&self, work: u64) {
        self.lock().work += work;
    }

    /// Returns the work so far, as the number of states that a search would look at in the same time.
    pub fn states_spent(&self) -> u64 {
        self.lock().work / WORK_PER_STATE
    }

    pub fn set_verdict(&self, report: Report) {
        self.lock().report = Some(report);
    }

    /// Replaces the findings of `stage`.
    pub fn set_findings(&self, stage: Stage, findings: Vec<Finding>) {
        self.set_findings_of_job(stage, 0, findings);
    }

    /// Replaces the findings of one of the jobs of `stage`.
    pub fn set_findings_of_job(&self, stage: Stage, job: usize, findings: Vec<Finding>) {
        self.lock().findings.insert((stage, job), findings);
    }

    /// Records the slack of `route`, unless an easier route is known.
    pub fn offer_route(&self, route: &[RouteStep]) {
        let hardest = hardest_change(route);
        let ease = |hardest: Option<HardestChange>| hardest.map_or(u32::MAX, |hardest| hardest.ticks);
        let mut results = self.lock();
        if results.slack.is_none_or(|known| ease(known) <= ease(hardest)) {
            results.slack = Some(hardest);
        }
    }

    pub fn set_route_run(&self, run: Option<Tape<Buttons>>) {
        self.lock().route = run;
    }

    /// Records that real play has contradicted a proof. No finding in this level counts as proved from then on.
    pub fn disable_proofs(&self, contradiction: Contradiction) {
        let known = &mut self.lock().contradiction;
        // Keeping the least makes the report the same whichever job gets here first.
        if known.as_ref().is_none_or(|known| contradiction.cell.to_array() < known.cell.to_array()) {
            *known = Some(contradiction);
        }
    }

    /// Returns the report so far on `level`, or `None` if there is no verdict yet.
    pub fn to_playtest(&self, level: &Level) -> Option<Playtest> {
        let results = self.lock();
        let mut report = results.report.clone()?;
        report.states = results.work / WORK_PER_STATE;
        report.contradiction = report.contradiction.or(results.contradiction.clone());

        let mut findings = distinct_skips(results.findings.values().flatten().cloned().collect());
        if report.contradiction.is_some() {
            findings.retain_mut(survives_without_proofs);
        }
        findings.retain(|finding| finding.is_error() || !is_listed(finding.kind.name(), &level.spec().optional));
        findings.sort_by_key(|finding| !finding.is_error());
        let unfinished: Vec<Stage> = results.pending.union(&results.cut_short).copied().collect();
        Some(Playtest {
            report,
            findings,
            slack: results
                .slack
                .map(|hardest| hardest.map_or(Slack::Easy, |hardest| Slack::Tight(hardest.ticks, hardest.cell))),
            tightest_action: results.slack.flatten().map(|hardest| hardest.action),
            route: results.route.clone(),
            complete: unfinished.is_empty(),
            unfinished,
        })
    }
}

/// Takes any proof out of `finding`, and returns whether there is still something to report.
fn survives_without_proofs(finding: &mut Finding) -> bool {
    if let FindingKind::Trap { proved, evidence, .. } = &mut finding.kind {
        *proved = false;
        **evidence = TrapEvidence::SearchFailed;
    }
    !matches!(finding.kind, FindingKind::Coin { .. })
}
